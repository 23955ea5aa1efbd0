include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

add_executable(release-0.1 release-0.1.c)
target_link_libraries(release-0.1 PRIVATE isoforge::protocols isoforge_options)
set_target_properties(release-0.1 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
add_test(NAME release-0.1 COMMAND release-0.1)

# A sanitizer's runtime would have to be linked into every program built against these libraries.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${PROJECT_BINARY_DIR} clone)
find_program(ISOFORGE_SHLIBDEPS dpkg-shlibdeps)
isoforge_add_slow_test(install-tarball COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${PROJECT_BINARY_DIR} tarball)
isoforge_add_slow_test(install-deb NEEDS ISOFORGE_SHLIBDEPS
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${PROJECT_BINARY_DIR} deb)
set_tests_properties(install install-tarball install-deb PROPERTIES RESOURCE_LOCK install-manifest)

if(ISOFORGE_HAS_CUDA)
  find_program(ISOFORGE_BUSYBOX busybox)
  find_program(ISOFORGE_STATIC_BASH bash-static)
  isoforge_add_slow_test(gpu-check-bundle NEEDS ISOFORGE_BUSYBOX ISOFORGE_STATIC_BASH
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bare-root ${PROJECT_BINARY_DIR})
  set_tests_properties(gpu-check-bundle PROPERTIES SKIP_RETURN_CODE 77)
endif()
