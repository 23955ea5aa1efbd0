add_library(isoforge_hunt STATIC
  cpu/portable.cpp cpu/prober.cpp divisor_plan.cpp finding.cpp forecast.cpp fraction_layout.cpp fraction_plan.cpp
  fraction_yield.cpp goal.cpp plan.cpp prime_test.cpp reporter.cpp run.cpp sampler.cpp screen_plan.cpp smooth.cpp
  smooth_filter.cpp steering.cpp unit_word.cpp work_list.cpp)
isoforge_add_avx2_kernels(isoforge_hunt)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(isoforge_hunt PRIVATE cpu/avx512.cpp)
  get_source_file_property(avx2_options cpu/avx2.cpp COMPILE_OPTIONS)
  # g++ 12 takes the intrinsics' own undefined operands for a fault.
  set_property(SOURCE cpu/avx512.cpp PROPERTY COMPILE_OPTIONS ${avx2_options} -mavx512f -mavx512dq
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized$<SEMICOLON>-Wno-maybe-uninitialized>)
endif()
target_link_libraries(isoforge_hunt PUBLIC isoforge_moduli PRIVATE isoforge_options isoforge_plugin)
target_link_libraries(isoforge_internals INTERFACE isoforge_hunt)

pkg_check_modules(FPLLL QUIET IMPORTED_TARGET fplll)
if(FPLLL_FOUND)
  isoforge_add_plugin(fplll SOURCES lattice.cpp LIBRARIES PkgConfig::FPLLL PkgConfig::GMP)
  target_compile_definitions(isoforge_hunt PUBLIC ISOFORGE_HAS_FPLLL) # for the tests and the benchmark
endif()
