#include "host/finder/search/cpu/portable.hpp"

#include "host/finder/hunt/cpu/entry.hpp"

namespace isoforge::hunt {
namespace {

struct PortableReals : OneLane {
    static constexpr unsigned count = 1;
    static constexpr unsigned depth = 8;

    static Word load(const std::uint32_t* row) { return *row; }
    static void store(std::uint32_t* row, Word x) { *row = x; }
    static unsigned nonzero_lanes(Word x) { return x != 0 ? 1 : 0; }
};

}  // namespace

void probe_portable(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    (tables.by_fractions() ? probe_fractions<PortableReals>
                           : probe_divisors<search::Portable>)(tables, window, suspects);
}

}  // namespace isoforge::hunt
