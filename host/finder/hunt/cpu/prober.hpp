#pragma once

#include "host/finder/hunt/hunter.hpp"
#include "host/finder/hunt/plan.hpp"

namespace isoforge::hunt {

// Appends the suspects of one window.
using CpuProbe = void (*)(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects);

void probe_portable(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects);
// On x86-64 only.
void probe_avx2(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects);
void probe_avx512(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects);

// Those that this processor runs, the fastest last.
std::vector<CpuProbe> cpu_probes();

Hunters cpu_hunters(const std::shared_ptr<const SamplingPlan>& plan, unsigned threads,
                    CpuProbe probe = cpu_probes().back());

}  // namespace isoforge::hunt
