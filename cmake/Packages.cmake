# `cpack` builds a tarball and a .deb. Both start with no CUDA toolkit, no driver, no MPI and no solver.
install(FILES LICENSE README.md TYPE DOC COMPONENT programs)
install(DIRECTORY docs examples TYPE DOC COMPONENT programs)

# Puts a shared library into the packages, under its soname. `cmake --install` leaves it out.
function(isoforge_bundle library soname component)
  file(REAL_PATH ${library} file)
  install(FILES ${file} DESTINATION ${ISOFORGE_PRIVATE_LIBDIR} RENAME ${soname} COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()

if(ISOFORGE_HAS_CUDA)
  isoforge_bundle(${CUDA_cudart_LIBRARY} libcudart.so.${CUDAToolkit_VERSION_MAJOR} cuda_runtime)
endif()
# fmt's soname differs from one distribution to the next. The .deb depends on it instead.
get_target_property(fmt_type fmt::fmt TYPE)
if(fmt_type STREQUAL SHARED_LIBRARY)
  get_target_property(fmt_file fmt::fmt LOCATION)
  isoforge_bundle(${fmt_file} libfmt.so.${fmt_VERSION_MAJOR} fmt)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The isoforge developers")
set(CPACK_PACKAGE_FILE_NAME isoforge-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION
  "Searches for primes with fast arithmetic, and libraries for fields, batches and isogenies.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL programs libraries development plugins cuda_runtime fmt)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_ISOFORGE_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/DebianPackage.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
