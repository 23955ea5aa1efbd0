# Enables CUDA where there is a toolkit, and sets ISOFORGE_HAS_CUDA.
set(ISOFORGE_HAS_CUDA OFF)
if(NOT ISOFORGE_CUDA)
  return()
endif()

find_package(CUDAToolkit 12.8 QUIET) # for the runtime's loading of NVRTC's output
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  message(NOTICE "isoforge: no nvcc of CUDA 12.8 or later, so building for the CPU only")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  include(CudaTargets)
  isoforge_cuda_targets(cuda_targets ${CUDAToolkit_NVCC_EXECUTABLE})
  set(CMAKE_CUDA_ARCHITECTURES OFF)
endif()

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # the simulator stands in for the shared runtime
enable_language(CUDA)
string(APPEND CMAKE_CUDA_FLAGS " ${cuda_targets}")
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake 3.25.1 does not know this dialect
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
list(APPEND CMAKE_BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
target_compile_definitions(isoforge_options INTERFACE ISOFORGE_HAS_CUDA)
set(ISOFORGE_HAS_CUDA ON)
