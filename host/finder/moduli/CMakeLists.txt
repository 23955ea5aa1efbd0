add_library(isoforge_moduli STATIC
  certificate_json.cpp combinations.cpp criterion.cpp inspection.cpp isogeny_cost.cpp proof.cpp ranking.cpp roots.cpp
  scan.cpp shape.cpp smoothness_sieve.cpp stretch_sieve.cpp workload.cpp)
target_link_libraries(isoforge_moduli
  PUBLIC isoforge_search PRIVATE isoforge_options isoforge_static isoforge_json OpenMP::OpenMP_CXX)
target_link_libraries(isoforge_internals INTERFACE isoforge_moduli)
