include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(surface SOURCES engines.cpp surface.cpp LIBRARIES isoforge_static OpenMP::OpenMP_CXX)
isoforge_add_race_test(surface "[threads]")
isoforge_add_constant_time_test(surface-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_static)

isoforge_add_test(surface-command SOURCES command.cpp LIBRARIES isoforge_static)
add_dependencies(test-surface-command isoforge_program)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # These two objects take the place of the library's, so that the IFMA lanes run on any processor.
  set(lanes ${PROJECT_SOURCE_DIR}/host/library/surface/lanes)
  add_library(software_octets OBJECT ${lanes}/ifma.cpp ${lanes}/octet_field.cpp)
  target_link_libraries(software_octets PRIVATE isoforge_options)
  target_include_directories(software_octets BEFORE PRIVATE ../batch/software_ifma)
  target_compile_options(software_octets PRIVATE -O0 -Wno-psabi "SHELL:-include immintrin.h")
  set_target_properties(software_octets PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  isoforge_add_test(surface-software-ifma SOURCES engines.cpp LIBRARIES software_octets isoforge_static)
endif()

# These ask for more threads than a busy machine has free, where spinning only delays the one with the work.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
