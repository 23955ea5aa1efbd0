include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(csidh SOURCES csidh.cpp ctidh_command.cpp key_spaces.cpp LIBRARIES isoforge_protocols_static)
add_dependencies(test-csidh isoforge_program)
isoforge_add_slow_test(csidh-large COMMAND test-csidh "[large]")
set_tests_properties(csidh-large PROPERTIES SKIP_RETURN_CODE 77)
isoforge_add_constant_time_test(csidh-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_protocols_static)

# These ask for more threads than a busy machine has free, where spinning only delays the one with the work.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
