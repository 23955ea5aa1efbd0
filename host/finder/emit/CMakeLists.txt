# Each template, and the text that emitted CUDA shares with the batch kernels, becomes a string of its name.
file(GLOB templates CONFIGURE_DEPENDS templates/*.in)
foreach(path IN LISTS templates ITEMS
    ${PROJECT_SOURCE_DIR}/cuda/batch/device/carry.cuh ${PROJECT_SOURCE_DIR}/cuda/batch/device/product.cuh)
  cmake_path(GET path STEM name)
  file(READ ${path} text)
  string(APPEND strings "inline constexpr char ${name}[] = R\"file(${text})file\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
configure_file(templates.hpp.in templates.hpp @ONLY)

add_library(isoforge_emit STATIC
  armv7/kernels.cpp armv7/routine.cpp c_kernels.cpp constants.cpp cuda/columns.cpp cuda/kernels.cpp cuda/ptx.cpp
  emit.cpp x86_64/assembly.cpp x86_64/kernels.cpp)
target_include_directories(isoforge_emit PRIVATE ${PROJECT_BINARY_DIR})
target_compile_options(isoforge_emit PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot
target_link_libraries(isoforge_emit PUBLIC isoforge_number isoforge_static PRIVATE isoforge_options)
target_link_libraries(isoforge_internals INTERFACE isoforge_emit)
