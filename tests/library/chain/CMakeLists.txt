include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(chain SOURCES chain.cpp formulas.cpp schedule.cpp LIBRARIES isoforge_protocols_static OpenMP::OpenMP_CXX)
isoforge_add_race_test(chain "[threads]")

isoforge_add_test(sidh SOURCES protocols.cpp LIBRARIES isoforge_protocols_static crypto)
add_dependencies(test-sidh isoforge_program)

isoforge_add_constant_time_test(chain-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_protocols_static)

# These ask for more threads than a busy machine has free, where spinning only delays the one with the work.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
