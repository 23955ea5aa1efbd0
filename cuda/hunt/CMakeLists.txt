add_library(isoforge_cuda_hunt STATIC probe_kernel.cu prober.cpp)
target_link_libraries(isoforge_cuda_hunt PUBLIC isoforge_hunt isoforge_cuda_runtime PRIVATE isoforge_options)
set_source_files_properties(probe_kernel.cu PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-spills,--warn-on-local-memory-usage,--warn-on-double-precision-use)
target_link_libraries(isoforge_internals INTERFACE isoforge_cuda_hunt)
