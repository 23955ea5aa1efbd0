include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(isogeny SOURCES isogeny.cpp LIBRARIES isoforge_shared OpenMP::OpenMP_CXX)
isoforge_add_race_test(isogeny "[threads]")
isoforge_add_constant_time_test(isogeny-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_static)

isoforge_add_test(isogeny-command SOURCES command.cpp LIBRARIES isoforge_research)
add_dependencies(test-isogeny-command isoforge_program)
isoforge_add_slow_test(isogeny-command-large COMMAND test-isogeny-command "[large]")
isoforge_add_slow_test(isogeny-command-planners COMMAND test-isogeny-command "[planners]")
set_tests_properties(isogeny-command-large isogeny-command-planners PROPERTIES SKIP_RETURN_CODE 77)

# These ask for more threads than a busy machine has free, where spinning only delays the one with the work.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
