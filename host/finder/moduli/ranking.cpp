#include "host/finder/moduli/ranking.hpp"

#include <algorithm>
#include <chrono>

#include "host/finder/moduli/isogeny_cost.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "host/library/parallel/loops.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {
namespace {

// A lower bound on the word products of 2^x * m - 1, for m > 1 and x of a word or more. It spares most of a
// long list the cost of planning its reductions.
std::size_t least_products(const Integer& m, Range range, unsigned word_bits) {
    const std::uint64_t above_one = UINT64_MAX >> (64 - word_bits) & ~std::uint64_t{1};
    const unsigned bits = bit_length(m);
    std::size_t least = SIZE_MAX;
    Integer shifted;
    for (unsigned x = range.least; x <= range.most && x < range.least + word_bits; ++x) {
        shifted = m << x % word_bits;
        std::size_t rows = 0;
        for (const std::uint64_t limb : limbs_of(shifted)) {
            for (unsigned bit = 0; bit < 64; bit += word_bits) rows += (limb >> bit & above_one) != 0 ? 1 : 0;
        }
        least = std::min(least, rows * ((bits + x + word_bits - 1) / word_bits));
    }
    return least;
}

bool is_plainer(const Shape& a, const Shape& b) {
    const auto key = [](const Shape& shape) {
        Integer size = 1;
        for (const Integer& value : shape.values) size *= abs(value) + 1;
        return std::tuple(!shape.score, shape.score, shape.m.rest, !shape.predecessor, size, shape.values);
    };
    return key(a) < key(b);
}

}  // namespace

void Ranking::add(const Factors& odd_part, const std::atomic<bool>& stop) {
    const Integer m = odd_part.value();
    const unsigned bits = bit_length(m);
    const Range range =
        filters_.two_power.value_or(Range{bits - std::min(bits, Filters::balance), bits + Filters::balance});
    const double isogeny_cost = odd_isogeny_cost(odd_part);
    if (m > 1 && range.least >= filters_.word_bits &&
        !would_admit(least_products(m, range, filters_.word_bits), isogeny_cost)) {
        return;
    }
    Integer p;
    for (unsigned x = std::max(range.least, 1U); x <= range.most && x + bits <= max_modulus_bits && !stop;
         ++x) {
        if (filters_.aligned && x % filters_.word_bits != 0) continue;
        p = (m << x) - 1;
        if (p == 1) continue;
        const ReductionPlan plan = plan_reduction(limbs_of(p), filters_.word_bits);
        if (plan.spare_bits >= filters_.spare_bits && would_admit(plan.word_products(), isogeny_cost) &&
            would_admit_by_score(p, x, odd_part) && is_probable_prime(p, stop)) {
            admit({x, odd_part, filters_.word_bits});
        }
    }
}

bool Ranking::would_admit(std::size_t products, double isogeny_cost) const {
    if (criterion_.expression() != nullptr) return true;
    const std::scoped_lock lock(mutex_);
    if (best_.size() < places_) return true;
    const Shape& last = *best_.rbegin();
    return std::pair(products, isogeny_cost) <= std::pair(last.products, last.isogeny_cost);
}

// A score costs more than the divisions that rule out most numbers, and less than a test.
bool Ranking::would_admit_by_score(const Integer& p, unsigned x, const Factors& odd_part) const {
    const std::optional<mpq_class> to_beat = score_to_beat();
    if (!to_beat) return true;
    if (has_small_factor(p)) return false;
    const std::optional<mpq_class> score = criterion_.score({x, odd_part, filters_.word_bits});
    return score && *score <= *to_beat;
}

std::optional<mpq_class> Ranking::score_to_beat() const {
    if (criterion_.expression() == nullptr) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    return best_.size() < places_ ? std::nullopt : best_.rbegin()->score;
}

void Ranking::admit(Shape prime) {
    prime.score = criterion_.score(prime);
    Integer p = prime.p();
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = by_value_.try_emplace(std::move(p));
    if (!is_new && !is_plainer(prime, *entry->second)) return;
    if (!is_new) best_.erase(entry->second);
    entry->second = best_.insert(std::move(prime)).first;
    if (best_.size() > places_) by_value_.erase(best_.extract(std::prev(best_.end())).value().p());
}

std::vector<Shape> Ranking::proved(unsigned threads, const std::atomic<bool>& stop) const {
    return moduli::proved({best_.begin(), best_.end()}, threads, stop);
}

std::vector<Shape> proved(std::vector<Shape> primes, unsigned threads, const std::atomic<bool>& stop) {
    // After a stop, there is still a moment for proofs that take milliseconds.
    constexpr unsigned quickly_proved_bits = 1024;
    const auto moment_ends = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    core::for_each_index(primes.size(), threads, [&](std::size_t i, unsigned /*thread*/) {
        Shape& prime = primes[i];
        const bool is_quick =
            prime.bits <= quickly_proved_bits && std::chrono::steady_clock::now() < moment_ends;
        if (prime.primality == Primality::proved || (stop && !is_quick)) return;
        prime.primality = (is_quick ? prime.proof() : prime.proof(stop)).primality;
    });
    std::erase_if(primes, [](const Shape& shape) { return shape.primality == Primality::composite; });
    return primes;
}

std::vector<Shape> best_moduli(const OddParts& odd_parts, const Filters& filters, std::size_t top,
                               unsigned threads, const std::atomic<bool>& stop, const Criterion& criterion) {
    Ranking ranking(filters, top, criterion);

    // In a scattered order the ranking fills with good primes early, however the list is sorted.
    constexpr std::size_t scatter = 2'147'483'647;  // prime, so coprime to any shorter length
    const auto add = [&](std::size_t i, unsigned /*thread*/) {
        ranking.add(odd_parts.at(i * scatter % odd_parts.size), stop);
    };
    core::for_each_index(odd_parts.size, threads, add, stop);
    return ranking.proved(threads, stop);
}

}  // namespace isoforge::moduli
