add_library(isoforge_engines STATIC engines.cpp gpus.cpp)
target_link_libraries(isoforge_engines
  PUBLIC isoforge_cheapest isoforge_hunt "$<$<BOOL:${ISOFORGE_HAS_CUDA}>:isoforge_cuda_search;isoforge_cuda_hunt>"
  PRIVATE isoforge_options)
target_link_libraries(isoforge_internals INTERFACE isoforge_engines)
