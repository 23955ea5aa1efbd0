#pragma once

#include <random>
#include <vector>

#include "host/finder/search/region.hpp"

namespace isoforge::search {

// The sizes of a space's regions, in microseconds each and within about 1% where they are large.
// It counts logarithms on a grid.
class Estimator {
public:
    explicit Estimator(const Space& space);

    const Space& space() const { return space_; }

    double candidates() const { return candidates(whole_); }
    double candidates(const Region& region) const {
        return between(region, space_.min_bits, space_.max_bits);
    }

    // The candidates with so many adjacent zero words, if each is zero with probability 2^-word_bits.
    double expected_hits(unsigned run = 1) const;

    // How many products of the first `primes` primes have a logarithm of at most `bits`.
    double products_up_to(std::size_t primes, double bits) const;

    // The region of at most `size` candidates, or the unit, that holds a random candidate.
    Region sample(double size, std::mt19937_64& random) const;

private:
    static constexpr std::size_t cells = 8192;

    double between(const Region& region, unsigned min_bits, unsigned max_bits) const;
    double size_of(const Exponents& exponents) const;

    Space space_;
    Region whole_;
    std::vector<double> logs_;
    double cell_bits_;
    std::vector<std::vector<double>> counts_;  // [j][c]: products of the first j primes up to cell c
};

}  // namespace isoforge::search
