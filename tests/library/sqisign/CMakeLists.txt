include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(sqisign SOURCES sqisign.cpp LIBRARIES isoforge_protocols_static crypto)
add_dependencies(test-sqisign isoforge_program)

# These ask for more threads than a busy machine has free, where spinning only delays the one with the work.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
