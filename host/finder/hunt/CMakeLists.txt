add_library(isoforge_hunt STATIC
  cpu/portable.cpp cpu/prober.cpp finding.cpp goal.cpp plan.cpp prime_test.cpp reporter.cpp run.cpp sampler.cpp
  smooth.cpp unit_word.cpp work_list.cpp)
isoforge_add_avx2_kernels(isoforge_hunt)
target_link_libraries(isoforge_hunt PUBLIC isoforge_moduli PRIVATE isoforge_options isoforge_plugin)
target_link_libraries(isoforge_internals INTERFACE isoforge_hunt)

pkg_check_modules(FPLLL QUIET IMPORTED_TARGET fplll)
if(FPLLL_FOUND)
  isoforge_add_plugin(fplll SOURCES lattice.cpp LIBRARIES PkgConfig::FPLLL PkgConfig::GMP)
  target_compile_definitions(isoforge_hunt PUBLIC ISOFORGE_HAS_FPLLL) # for the tests and the benchmark
endif()
