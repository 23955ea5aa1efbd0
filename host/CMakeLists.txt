# A sanitizer's build optimises only the layers that its tests spend their time in.
add_compile_options($<$<CONFIG:Sanitize>:-O1>)

add_subdirectory(library)
if(ISOFORGE_PROGRAMS OR ISOFORGE_PYTHON)
  add_subdirectory(toolkit)
  add_subdirectory(finder)
  foreach(cold IN ITEMS emit pmns schedule_io plugin_cbc plugin_mpi)
    if(TARGET isoforge_${cold})
      target_compile_options(isoforge_${cold} PRIVATE $<$<CONFIG:Sanitize>:-O0>)
    endif()
  endforeach()
endif()
