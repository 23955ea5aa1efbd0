#include "host/moduli/ranking.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "host/field/reduction_plan.hpp"
#include "host/moduli/isogeny_cost.hpp"
#include "host/number/primes.hpp"

namespace isoforge::moduli {
namespace {

// The best primes so far, shared between threads.
class Podium {
public:
    explicit Podium(std::size_t places) : places_(places) {}

    bool would_admit(std::size_t products, double isogeny_cost) const {
        const std::scoped_lock lock(mutex_);
        if (best_.size() < places_) return true;
        const Shape& last = *best_.rbegin();
        return std::pair(products, isogeny_cost) <= std::pair(last.products, last.isogeny_cost);
    }

    void add(Shape shape) {
        const std::scoped_lock lock(mutex_);
        best_.insert(std::move(shape));
        if (best_.size() > places_) best_.erase(std::prev(best_.end()));
    }

    std::vector<Shape> ranked() const { return {best_.begin(), best_.end()}; }

private:
    std::size_t places_;
    mutable std::mutex mutex_;
    std::set<Shape, decltype(&ranks_above)> best_{ranks_above};
};

void try_two_powers(const Factors& odd_part, const Filters& filters, Podium& podium) {
    const Integer m = odd_part.value();
    const unsigned bits = bit_length(m);
    const Range range =
        filters.two_power.value_or(Range{bits - std::min(bits, Filters::balance), bits + Filters::balance});
    const double isogeny_cost = odd_isogeny_cost(odd_part);
    Integer p;
    for (unsigned x = std::max(range.least, 1U); x <= range.most && x + bits <= max_modulus_bits; ++x) {
        if (filters.aligned && x % filters.word_bits != 0) continue;
        p = (m << x) - 1;
        if (p == 1) continue;
        const ReductionPlan plan = plan_reduction(limbs_of(p), filters.word_bits);
        if (plan.spare_bits >= filters.spare_bits && podium.would_admit(plan.word_products(), isogeny_cost) &&
            is_probable_prime(p)) {
            podium.add({x, odd_part, filters.word_bits});
        }
    }
}

}  // namespace

std::vector<Shape> best_moduli(const OddParts& odd_parts, const Filters& filters, std::size_t top,
                               unsigned threads) {
    if (top == 0) return {};
    Podium podium(top);

    // In a scattered order the podium fills with good primes early, however the list is sorted.
    constexpr std::size_t scatter = 2'147'483'647;  // prime, so coprime to any shorter length
#pragma omp parallel for schedule(dynamic, 16) num_threads(threads)
    for (std::size_t i = 0; i < odd_parts.size; ++i) {
        try_two_powers(odd_parts.at(i * scatter % odd_parts.size), filters, podium);
    }
    return podium.ranked();
}

}  // namespace isoforge::moduli
