find_package(Threads REQUIRED)
add_library(isoforge_cuda_runtime STATIC devices.cpp error.cpp memory_pool.cpp probe.cu tuning.cpp)
set_target_properties(isoforge_cuda_runtime PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_link_libraries(isoforge_cuda_runtime PUBLIC CUDA::cudart PRIVATE isoforge_options Threads::Threads)
target_link_libraries(isoforge_internals INTERFACE isoforge_cuda_runtime)
