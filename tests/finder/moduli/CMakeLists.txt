isoforge_add_test(moduli SOURCES commands.cpp proof.cpp ranking.cpp read_back.cpp scan.cpp LIBRARIES isoforge_moduli)
add_dependencies(test-moduli isoforge_program)
