isoforge_add_test(moduli SOURCES commands.cpp compare.cpp proof.cpp ranking.cpp read_back.cpp scan.cpp sieve.cpp
  LIBRARIES isoforge_moduli isoforge_compare)
add_dependencies(test-moduli isoforge_program)
