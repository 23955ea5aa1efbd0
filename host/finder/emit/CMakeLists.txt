foreach(name IN ITEMS header c_kernels armv7_kernels cuda_kernels host_ending cuda_ending)
  file(READ templates/${name}.in ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS templates/${name}.in)
endforeach()
configure_file(templates.hpp.in templates.hpp @ONLY)

add_library(isoforge_emit STATIC
  armv7/kernels.cpp armv7/routine.cpp c_kernels.cpp constants.cpp cuda/columns.cpp cuda/kernels.cpp cuda/ptx.cpp
  emit.cpp)
target_include_directories(isoforge_emit PRIVATE ${PROJECT_BINARY_DIR})
target_compile_options(isoforge_emit PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot
target_link_libraries(isoforge_emit PUBLIC isoforge_number isoforge_static PRIVATE isoforge_options)
target_link_libraries(isoforge_internals INTERFACE isoforge_emit)
