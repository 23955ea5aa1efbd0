#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "host/finder/moduli/criterion.hpp"

namespace isoforge::moduli {

struct Range {
    unsigned least, most;
};

// The requirements of section 5.3 of Bos and Friedberger.
struct Filters {
    static constexpr unsigned balance = 10;  // how far x may be from the length of m, by default

    unsigned word_bits = default_word_bits;
    std::optional<Range> two_power;  // x
    bool aligned = false;            // x is a multiple of the word size
    unsigned spare_bits = 0;         // at least so many in the top word of p
};

// The best primes so far, each once. Several threads may add to it. Numbers of over 16,384 bits are left out.
class Ranking {
public:
    // There is at least one place.
    Ranking(const Filters& filters, std::size_t places, Criterion criterion = {})
        : filters_(filters), places_(places), criterion_(std::move(criterion)) {}

    // Tries each x that the filters allow. It tests 2^x * m - 1 for primality only if that could win a place.
    // Once `stop` is raised, it skips the other x.
    void add(const Factors& odd_part, const std::atomic<bool>& stop = false);

    // Takes a probable prime, whatever the filters say. Of equal primes, the one with the best score stays,
    // then the one factored furthest, then the one whose values have the least product: 2^135*1, not
    // 2^128*128.
    void admit(Shape prime);

    // Once every place is taken, no score above this wins one.
    std::optional<mpq_class> score_to_beat() const;

    // Best first, each proved if a neighbour factors far enough and `stop` leaves the time.
    std::vector<Shape> proved(unsigned threads, const std::atomic<bool>& stop = false) const;

private:
    bool would_admit(std::size_t products, double isogeny_cost) const;
    bool would_admit_by_score(const Integer& p, unsigned x, const Factors& odd_part) const;

    Filters filters_;
    std::size_t places_;
    Criterion criterion_;
    mutable std::mutex mutex_;
    std::set<Shape, decltype(&ranks_above)> best_{ranks_above};
    std::map<Integer, decltype(best_)::iterator> by_value_;
};

// Tries to prove each of these probable primes, as a ranking does, and drops any that proves composite.
std::vector<Shape> proved(std::vector<Shape> primes, unsigned threads, const std::atomic<bool>& stop);

// The values of m, which need not all be in memory in this form. `at` is called from several threads.
struct OddParts {
    std::size_t size;
    std::function<Factors(std::size_t)> at;
};

// The `top` best primes that these give, best first. Once `stop` is raised, it skips the other values.
std::vector<Shape> best_moduli(const OddParts& odd_parts, const Filters& filters, std::size_t top,
                               unsigned threads, const std::atomic<bool>& stop = false,
                               const Criterion& criterion = {});

}  // namespace isoforge::moduli
