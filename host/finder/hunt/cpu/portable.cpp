#include "host/finder/search/cpu/portable.hpp"

#include "host/finder/hunt/cpu/entry.hpp"

namespace isoforge::hunt {

void probe_portable(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    probe_window<search::Portable>(tables, window, suspects);
}

}  // namespace isoforge::hunt
