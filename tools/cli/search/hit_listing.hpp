// How hits are printed. Users keep these lines as hit files, which `moduli` reads back.
#pragma once

#include "host/finder/driver/alarm.hpp"
#include "host/finder/moduli/ranking.hpp"
#include "host/finder/search/hit_spool.hpp"
#include "tools/cli/support/table.hpp"

namespace isoforge::cli {

struct HitListing {
    const search::Space& space;
    Format format;
    bool is_complete;  // CSV has no summary, so a partial one says so in a column of its own
    std::optional<unsigned> two_power = {};

    // A hunt's hits, as they come.
    void print_header() const;
    void print_hit(const search::Exponents& hit) const;

    // As JSON or CSV, every hit. For people, the first few, and then the best moduli among all of them.
    void print_all(search::HitSpool& hits, unsigned threads,
                   double seconds_left = driver::no_time_limit) const;

    // Those of the primes 2^two_power * m - 1, or of the usual range.
    moduli::Filters filters() const;

    // Adds these hits to the ranking, and prints it. Within a second of the time running out, or of a signal,
    // it prints what it has, and says so.
    void print_ranking(moduli::Ranking& ranking, const search::HitSpool& hits, unsigned threads,
                       double seconds_left) const;
};

}  // namespace isoforge::cli
