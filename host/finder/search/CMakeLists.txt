# Adds the calling folder's cpu/avx2.cpp. usable_cpu_kernels() checks the processor for these instructions.
function(isoforge_add_avx2_kernels target)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(${target} PRIVATE cpu/avx2.cpp)
    set_source_files_properties(cpu/avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2;-mfma")
  endif()
  # With every check of pointers, g++ takes minutes over the flattened kernels. AddressSanitizer still has their bounds.
  set_property(SOURCE cpu/avx2.cpp cpu/portable.cpp APPEND PROPERTY COMPILE_OPTIONS
    $<$<CONFIG:Sanitize>:-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr>
    $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>)
endfunction()

add_library(isoforge_search STATIC
  box_shape.cpp count.cpp estimate.cpp frontier.cpp hit_spool.cpp multiples.cpp positions.cpp products.cpp region.cpp run.cpp
  searcher.cpp space.cpp sweep.cpp work_list.cpp cpu/portable.cpp cpu/searcher.cpp)
isoforge_add_avx2_kernels(isoforge_search)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(isoforge_search PRIVATE cpu/avx512.cpp)
  get_source_file_property(avx2_options cpu/avx2.cpp COMPILE_OPTIONS)
  # g++ 12 takes the intrinsics' own undefined operands for a fault.
  set_property(SOURCE cpu/avx512.cpp PROPERTY COMPILE_OPTIONS ${avx2_options} -mavx512f
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized$<SEMICOLON>-Wno-maybe-uninitialized>)
endif()
target_link_libraries(isoforge_search PUBLIC isoforge_driver isoforge_number PRIVATE isoforge_options isoforge_static)
target_link_libraries(isoforge_internals INTERFACE isoforge_search)
