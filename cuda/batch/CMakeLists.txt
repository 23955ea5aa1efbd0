# NVRTC compiles the same headers, from inside the library.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} device/*
  ${PROJECT_SOURCE_DIR}/host/library/batch/step.hpp)
foreach(header IN LISTS headers)
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(APPEND embedded "{\"${header}\", R\"source(${text})source\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
endforeach()
configure_file(embedded_sources.cpp.in embedded_sources.cpp @ONLY)

add_library(isoforge_cuda_objects OBJECT
  cuda_device.cpp cuda_engine.cpp interpreter.cpp kernel_cache.cpp layout_kernels.cu mask_kernel.cu program_launcher.cpp
  program_source.cpp range_check.cu runtime_compiler.cpp shape.cpp staging.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.cpp
  precompiled/group.cu precompiled/narrow.cu precompiled/wide.cu)
set_target_properties(isoforge_cuda_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
set(needs isoforge_cuda_runtime ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_link_libraries(isoforge_cuda_objects PRIVATE isoforge_options ${needs})

# Our programs and tests link the static library, which also holds the internal names.
add_library(isoforge_cuda_static STATIC $<TARGET_OBJECTS:isoforge_cuda_objects>)
target_link_libraries(isoforge_cuda_static PUBLIC isoforge_static ${needs})
target_link_libraries(isoforge_internals INTERFACE isoforge_cuda_static)

add_library(isoforge_cuda SHARED $<TARGET_OBJECTS:isoforge_cuda_objects> $<TARGET_OBJECTS:isoforge_parallel>)
add_library(isoforge::cuda ALIAS isoforge_cuda)
target_link_libraries(isoforge_cuda PUBLIC isoforge_shared PRIVATE ${needs})
target_link_options(isoforge_cuda PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/host/library/exports.map)
set_target_properties(isoforge_cuda PROPERTIES
  OUTPUT_NAME isoforge-cuda EXPORT_NAME cuda VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH "$ORIGIN;$ORIGIN/isoforge;${CUDAToolkit_LIBRARY_DIR}")
set_target_properties(isoforge_cuda isoforge_cuda_static PROPERTIES LINKER_LANGUAGE CXX)
install(TARGETS isoforge_cuda EXPORT isoforge LIBRARY COMPONENT libraries NAMELINK_COMPONENT development)

if(ISOFORGE_PROGRAMS)
  add_library(isoforge_cuda_probes STATIC probes/probes.cu)
  target_link_libraries(isoforge_cuda_probes PRIVATE isoforge_options)
  target_link_libraries(isoforge_internals INTERFACE isoforge_cuda_probes)
endif()
