# The libraries, their headers, a CMake package and a pkg-config file. The installed tree may be moved.
include(CMakePackageConfigHelpers)

# What a C program must add to link the static library.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(PREPEND runtime ${OpenMP_CXX_LIB_NAMES})
list(TRANSFORM runtime REPLACE "^omp$" "${OpenMP_omp_LIBRARY}") # LLVM's is not on the linker's path
target_link_libraries(isoforge_static INTERFACE "$<INSTALL_INTERFACE:${runtime}>")

install(TARGETS isoforge_shared isoforge_static EXPORT isoforge
  LIBRARY COMPONENT libraries NAMELINK_COMPONENT development
  ARCHIVE COMPONENT development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/isoforge TYPE INCLUDE COMPONENT development)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/isoforge)
install(EXPORT isoforge NAMESPACE isoforge:: FILE isoforge-config.cmake DESTINATION ${package} COMPONENT development)
write_basic_package_version_file(isoforge-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isoforge-config-version.cmake DESTINATION ${package} COMPONENT development)

file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
list(TRANSFORM runtime PREPEND -l REGEX "^[^/]")
list(JOIN runtime " " runtime_flags)
configure_file(isoforge.pc.in isoforge.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isoforge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
