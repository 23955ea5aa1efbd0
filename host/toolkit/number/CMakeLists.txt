add_library(isoforge_number STATIC
  compound.cpp condition.cpp expression.cpp factors.cpp functions.cpp grammar.cpp pasted.cpp prime_text.cpp
  primes.cpp structure.cpp)
target_link_libraries(isoforge_number PUBLIC isoforge_static PkgConfig::GMP fmt::fmt PRIVATE isoforge_options)
target_link_libraries(isoforge_internals INTERFACE isoforge_number)
