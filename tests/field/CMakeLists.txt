isoforge_add_test(field SOURCES arithmetic.cpp oracle.cpp pmns.cpp reduction_plan.cpp LIBRARIES isoforge_pmns)
isoforge_add_test(field-command SOURCES command.cpp)
add_dependencies(test-field-command isoforge_program)
