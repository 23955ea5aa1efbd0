#include "host/finder/search/cpu/avx2.hpp"

#include "host/finder/hunt/cpu/entry.hpp"

namespace isoforge::hunt {

void probe_avx2(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    probe_window<search::Avx2>(tables, window, suspects);
}

}  // namespace isoforge::hunt
