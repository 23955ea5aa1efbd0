include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(surface SOURCES surface.cpp LIBRARIES isoforge_static OpenMP::OpenMP_CXX)
isoforge_add_race_test(surface "[threads]")
isoforge_add_constant_time_test(surface-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_static)

# These ask for more threads than a busy machine has free, where spinning only delays the one with the work.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
