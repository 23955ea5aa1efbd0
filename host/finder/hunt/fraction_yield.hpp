// The model of a hunt by continued fractions.
#pragma once

#include <span>
#include <vector>

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/steering.hpp"

namespace isoforge::hunt {

// Counts the pairs of a smooth q and a divisor c of a, on a grid of their logarithms. Each has its chance
// that c is the whole gcd of a and the high part of a * q.
class FractionYield {
public:
    // a has each of the first `forced` primes, times a number of the mix.
    FractionYield(const Goal& goal, std::size_t forced, const PrimeMix& mix);

    // The unrelated hits of a word, were the reduction and the screen to lose none. The q are near 2^q_bits,
    // and a has a_bits bits.
    double families(unsigned q_bits, double a_bits) const;

    // The share of the odd numbers near 2^q_bits that are smooth.
    double smooth_share(unsigned q_bits) const;

private:
    const Goal& goal_;
    std::vector<std::vector<double>> pairs_;  // [cell of q][cell of c]
};

}  // namespace isoforge::hunt
