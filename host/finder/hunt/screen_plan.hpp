// What a true hit's divisor c looks like, and so when the kernels' screen may give up on a word.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/finder/hunt/screen.hpp"
#include "host/finder/search/space.hpp"

namespace isoforge::hunt {

struct SmallPower {
    std::uint32_t value;
    std::size_t prime;  // its index
    unsigned exponent;
};

// The prime powers that the screen may test, in ascending order.
std::vector<SmallPower> small_powers(const search::Space& space);

// The divisors of numbers like those that `draw` gives. Among those of one length, the exponents are close to
// independent and geometric.
class DivisorModel {
public:
    DivisorModel(const search::Space& space, const std::function<Integer()>& draw);

    // The chance that each power divides a divisor of about `bits` bits.
    std::vector<double> chances(std::span<const SmallPower> powers, double bits) const;

    // The number of divisors, with one above 2^bits counting as 2^bits / c.
    double count(unsigned bits) const;

private:
    double chance(const SmallPower& power, double decay) const;

    std::span<const std::uint32_t> primes_;
    std::array<std::vector<unsigned>, 16> samples_;
};

// A stage gives up on a word that is `lag` deviations behind a true hit.
std::vector<Stage> plan_stages(const search::Space& space, std::span<const SmallPower> powers,
                               std::span<const double> chances, double lag);

}  // namespace isoforge::hunt
