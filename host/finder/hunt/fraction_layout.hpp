// The choices of a hunt by continued fractions: how far to expand, which primes every a has, and how hard to
// steer.
#pragma once

#include "host/finder/hunt/steering.hpp"
#include "host/finder/hunt/tables.hpp"

namespace isoforge::hunt {

// From the cheapest numbers to all. A stronger tilt would make the entries of a list too much alike.
inline constexpr std::array tilts{0.5, 0.35, 0.25, 0.18, 0.125, 0.09, 0.06, 0.03, 0.0};

struct FractionLayout {
    // The cheapest isogenies that leave the hunt fast: each forced prime adds to both its speed and their
    // cost.
    static FractionLayout best(const Goal& goal);

    Reach reach;
    std::size_t tilt;  // the index of the strongest that has enough to give
    Expansion expansion;
    double families_a_word;
    double word_seconds;  // on one core

    double families_a_second() const { return families_a_word / word_seconds; }
};

}  // namespace isoforge::hunt
