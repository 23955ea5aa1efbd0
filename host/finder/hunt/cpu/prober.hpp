#pragma once

#include "host/finder/hunt/hunter.hpp"
#include "host/finder/hunt/plan.hpp"

namespace isoforge::hunt {

// Appends the suspects of one window.
using CpuProbe = void (*)(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects);

void probe_portable(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects);
void probe_avx2(const ProbeTables& tables, unsigned window,
                std::vector<ProbeSuspect>& suspects);  // on x86-64 only

// The fastest that this processor runs.
CpuProbe best_cpu_probe();

Hunters cpu_hunters(const std::shared_ptr<const SamplingPlan>& plan, unsigned threads,
                    CpuProbe probe = best_cpu_probe());

}  // namespace isoforge::hunt
