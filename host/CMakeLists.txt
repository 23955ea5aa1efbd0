# A sanitizer's build optimises these layers alone: they are what its tests spend their time in.
add_compile_options($<$<CONFIG:Sanitize>:-O1>)

add_subdirectory(library)
if(ISOFORGE_PROGRAMS OR ISOFORGE_PYTHON)
  add_subdirectory(toolkit)
  add_subdirectory(finder)
endif()
