isoforge_add_layer(strategy
  annealer.cpp best.cpp blocks.cpp bounds.cpp builder.cpp list_scheduler.cpp model.cpp moves.cpp per_curve.cpp
  per_curve_table.cpp planners.cpp seed.cpp strands.cpp strategy.cpp task_graph.cpp validate.cpp)
# Fused multiply-add would change the plan that a seed gives. The simd pragma needs no OpenMP runtime.
target_compile_options(isoforge_strategy PRIVATE -ffp-contract=off -fopenmp-simd)
# A sanitizer's checks keep clang from vectorising that loop, and it would warn.
target_compile_options(isoforge_strategy PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
