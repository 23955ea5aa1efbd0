#pragma once

#include "host/finder/hunt/cpu/prober.hpp"
#include "host/finder/hunt/fraction_kernel.hpp"
#include "host/finder/hunt/kernel.hpp"
#include "host/finder/search/cpu/lanes.hpp"

namespace isoforge::hunt {

struct SuspectList {
    std::vector<ProbeSuspect>& suspects;

    // Not inline, or the linker could keep a copy that is compiled for another instruction set.
    void add(ProbeSuspect suspect) const;
};

// Completes an instruction set's arithmetic to the Lanes of a FractionProbe.
template <class Reals>
struct CpuFractionLanes : search::CpuLanes<Reals, SuspectList> {
    static unsigned leading_zeros(std::uint64_t x) { return std::countl_zero(x); }

    template <class Words>
    static std::uint32_t pick(const Words& words, unsigned index, unsigned lane) {
        if constexpr (Reals::count == 1) {
            return words[index];
        } else {
            return words[index][lane];
        }
    }
};

template <class Kernel, unsigned lanes>
[[gnu::flatten]] void probe_lanes(const ProbeTables& tables, unsigned window, SuspectList sink) {
    for (unsigned first_v = 0; first_v < tables.v_count; first_v += lanes)
        Kernel(tables, window, first_v, sink).run();
}

template <class Arithmetic>
void probe_divisors(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    probe_lanes<Probe<search::CpuLanes<Arithmetic, SuspectList>>, Arithmetic::count>(tables, window,
                                                                                     {suspects});
}

template <class Reals>
void probe_fractions(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    probe_lanes<FractionProbe<CpuFractionLanes<Reals>>, Reals::count>(tables, window, {suspects});
}

}  // namespace isoforge::hunt
