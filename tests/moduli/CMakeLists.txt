isoforge_add_test(moduli SOURCES commands.cpp ranking.cpp LIBRARIES isoforge_moduli)
add_dependencies(test-moduli isoforge_program)
