#pragma once

#include "host/finder/hunt/cpu/prober.hpp"
#include "host/finder/search/cpu/lanes.hpp"

namespace isoforge::hunt {

template <class Arithmetic>
[[gnu::flatten]] void probe_window(const ProbeTables& tables, unsigned window,
                                   std::vector<ProbeSuspect>& suspects) {
    struct Sink {
        std::vector<ProbeSuspect>& suspects;
        void add(ProbeSuspect suspect) const { suspects.push_back(suspect); }
    };
    for (unsigned first_v = 0; first_v < tables.v_count; first_v += Arithmetic::count) {
        Probe<search::CpuLanes<Arithmetic, Sink>>(tables, window, first_v, {suspects}).run();
    }
}

}  // namespace isoforge::hunt
