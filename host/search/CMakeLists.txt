add_library(isoforge_search STATIC
  box_shape.cpp count.cpp estimate.cpp frontier.cpp products.cpp region.cpp run.cpp searcher.cpp space.cpp
  sweep.cpp cpu/portable.cpp cpu/searcher.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(isoforge_search PRIVATE cpu/avx2.cpp)
  set_source_files_properties(cpu/avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
endif()
target_link_libraries(isoforge_search PUBLIC isoforge_number PRIVATE isoforge_options OpenMP::OpenMP_CXX)
target_link_libraries(isoforge_internals INTERFACE isoforge_search)
