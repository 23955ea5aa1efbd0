#include "host/finder/search/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoforge::search {

Estimator::Estimator(const Space& space) : space_(space), whole_(whole_region(space)) {
    for (const std::uint32_t prime : space.primes) logs_.push_back(std::log2(prime));
    cell_bits_ = std::max(1.0, space.max_bits - size_of(space.required)) / cells;

    // A product either lacks prime j, or is prime j times a smaller one. A cell is narrower than log2(3),
    // so that smaller one lies in the cells already filled.
    counts_.emplace_back(cells + 2, 1.0);
    for (std::size_t j = 0; j < logs_.size(); ++j) {
        counts_.push_back(counts_[j]);
        for (std::size_t cell = 0; cell < cells + 2; ++cell) {
            counts_[j + 1][cell] += products_up_to(j + 1, cell * cell_bits_ - logs_[j]);
        }
    }
}

double Estimator::products_up_to(std::size_t primes, double bits) const {
    if (bits < 0) return 0;
    const double place = std::min<double>(bits / cell_bits_, cells);
    const auto cell = static_cast<std::size_t>(place);
    return std::lerp(counts_[primes][cell], counts_[primes][cell + 1], place - cell);
}

double Estimator::size_of(const Exponents& exponents) const {
    return std::inner_product(exponents.begin(), exponents.end(), logs_.begin(), 0.0);
}

double Estimator::between(const Region& region, unsigned min_bits, unsigned max_bits) const {
    constexpr double just_below = 1e-9;  // keeps m = 1 in a range that starts at one bit
    const std::size_t cut = region.cut_prime();
    const double least = size_of(region.least_member());
    double count = 0;
    for (unsigned k = 0; k < region.ranges[cut].width(); ++k) {
        const double size = least + k * logs_[cut];
        count += products_up_to(cut, max_bits - size) - products_up_to(cut, min_bits - 1 - just_below - size);
    }
    return std::max(count, 0.0);
}

double Estimator::expected_hits(unsigned run) const {
    const unsigned word_bits = space_.word_bits;
    const double log_nonzero = std::log1p(-std::exp2(-static_cast<double>(run * word_bits)));
    double hits = 0;
    for (unsigned interior = run; (interior + 1) * word_bits < space_.max_bits; ++interior) {
        const unsigned shortest = std::max(space_.min_bits, (interior + 1) * word_bits + 1);
        const unsigned longest = std::min(space_.max_bits, (interior + 2) * word_bits);
        if (shortest <= longest)
            hits -= between(whole_, shortest, longest) * std::expm1((interior - run + 1) * log_nonzero);
    }
    return hits;
}

Region Estimator::sample(double size, std::mt19937_64& random) const {
    Region region = whole_;
    while (candidates(region) > size && !region.is_unit()) {
        auto [lower, upper] = halves(space_, region);
        const double place = std::uniform_real_distribution(0.0, candidates(region))(random);
        region = std::move(place < candidates(lower) ? lower : upper);
    }
    return region;
}

}  // namespace isoforge::search
