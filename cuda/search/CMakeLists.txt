add_library(isoforge_cuda_search STATIC search_kernel.cu searcher.cpp sorting.cu)
target_link_libraries(isoforge_cuda_search PUBLIC isoforge_search isoforge_cuda_runtime PRIVATE isoforge_options)
set_source_files_properties(search_kernel.cu PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
target_link_libraries(isoforge_internals INTERFACE isoforge_cuda_search)
