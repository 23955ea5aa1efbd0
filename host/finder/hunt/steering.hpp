// Steers a hunt toward cheap isogenies. A step of degree l costs about l, and adds only log l to the length,
// so a cheap m leans on small primes. The more it leans, the fewer such m there are, and the sooner a hunt
// would only repeat itself.
#pragma once

#include <vector>

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/smooth.hpp"

namespace isoforge::hunt {

// Random smooth numbers of about `bits` bits, whose exponents are independent and geometric. With no tilt
// all those of one length are equally likely; with one, the likelihood falls with the cost of the isogeny.
class PrimeMix {
public:
    PrimeMix(const search::Space& space, double bits, double tilt);

    // For each prime, the chance that its exponent exceeds any value that it has reached.
    const std::vector<double>& ratios() const { return ratios_; }

    // A part of such a number, short of `size` by less than the smallest prime. Parts multiply to a whole.
    Integer draw(Size size, Random& random) const;

private:
    // A geometric exponent of ratio x is a sum of jumps, each k of them coming at the rate x^k / k.
    struct Jump {
        Size size;
        std::uint32_t prime;
        unsigned exponent;
        std::uint64_t weight;  // of this jump and the shorter ones
    };

    std::vector<double> ratios_;
    std::vector<Jump> jumps_;  // by size
};

// The numbers a * q / c of a hunt by continued fractions, where a is the required factor, times each of the
// first `forced` primes, times a number of the mix.
struct Reach {
    std::size_t forced;
    double q_bits, c_bits, a_bits;

    // What the required factor and the forced primes leave of a.
    double random_bits(const search::Space& space) const;
    PrimeMix mix(const search::Space& space, double tilt) const { return {space, random_bits(space), tilt}; }

    // About how many unrelated hits come before most are repeats.
    double families(const Goal& goal, const PrimeMix& mix) const;
};

}  // namespace isoforge::hunt
