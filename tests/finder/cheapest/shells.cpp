#include <cmath>
#include <random>

#include "host/finder/cheapest/work_list.hpp"
#include "host/finder/cheapest/worker.hpp"
#include "host/finder/driver/driver.hpp"
#include "host/finder/moduli/isogeny_cost.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::cheapest;

namespace {

using CostedPrime = std::tuple<double, Integer, unsigned>;  // the cost, m and x

// Visits every m that a crude bound allows, with GMP. It shares only the cost with the search.
class PlainEnumeration {
public:
    PlainEnumeration(const PrimeGoal& goal, double cost)
        : goal_(goal), cost_(cost), primes_(primes_up_to(5000)) {
        std::erase(primes_, 2);
        // So many steps cost least if they are all alike. Fewer steps than these cost too much even then.
        for (double steps = 1;; ++steps) {
            levels_ = std::log2(steps) / 2;
            const double mean_prime = std::exp2(std::min((goal.space.min_bits - 1) / steps, 40.0));
            if (steps * least_cost(static_cast<std::uint64_t>(mean_prime)) <= cost) break;
        }
        Integer required = goal.space.value(goal.space.required);
        double spent = 0;
        for (const auto [prime, exponent] : factor(required).powers) spent += exponent * least_cost(prime);
        visit(required, spent, 0);
        std::ranges::sort(found);
    }

    std::vector<CostedPrime> found;

private:
    double least_cost(std::uint64_t prime) const {
        return moduli::step_cost(prime).per_level * levels_ + moduli::step_cost(prime).once;
    }

    void visit(const Integer& m, double spent, std::size_t first) {
        if (bit_length(m) >= goal_.space.min_bits && has_zero_word(m)) try_powers(m);
        for (std::size_t j = first; j < primes_.size(); ++j) {
            const Integer longer = m * primes_[j];
            const double lacking = std::max<double>(goal_.space.min_bits - 1.0 - bit_length(longer), 0);
            const double step = least_cost(primes_[j]);
            if (bit_length(longer) > goal_.space.max_bits || spent + step > cost_) return;
            if (spent + step + lacking * step / std::log2(primes_[j]) <= cost_)
                visit(longer, spent + step, j);
        }
    }

    bool has_zero_word(const Integer& m) const {
        const unsigned width = goal_.space.word_bits;
        for (unsigned bit = 0; bit < bit_length(m); bit += width) {
            if (mpz_scan1(m.get_mpz_t(), bit) >= bit + width) return true;
        }
        return false;
    }

    void try_powers(const Integer& m) {
        Factors factors;
        Integer rest = m;
        for (std::size_t j = 0; rest > 1; ++j) {
            if (const unsigned exponent = remove_factor(rest, primes_[j]))
                factors.powers.push_back({primes_[j], exponent});
        }
        const double cost = moduli::odd_isogeny_cost(factors);
        for (unsigned x = goal_.two_powers.first; x <= goal_.two_powers.last; x += goal_.two_powers.step) {
            const Integer p = (m << x) - 1;
            if (cost <= cost_ && mpz_probab_prime_p(p.get_mpz_t(), 1) != 0) found.emplace_back(cost, m, x);
        }
    }

    const PrimeGoal& goal_;
    double cost_, levels_;
    std::vector<std::uint32_t> primes_;
};

CheapestPrimes settle(const PrimeGoal& goal, PrimeLimits limits, const search::Searchers& searchers) {
    CheapestWorkList work(goal, limits);
    driver::drive(work, workers_for(goal, searchers), false);
    return work.result(1);
}

std::vector<CostedPrime> costed(const CheapestPrimes& found) {
    std::vector<CostedPrime> primes;
    for (const moduli::Shape& prime : found.primes) {
        CHECK(prime.primality == moduli::Primality::proved);
        primes.emplace_back(prime.isogeny_cost, prime.m.value(), prime.x);
    }
    return primes;
}

}  // namespace

TEST_CASE("the cheapest primes are those of a plain enumeration") {
    const auto [goal, top] = GENERATE(table<PrimeGoal, std::size_t>({
        {make_goal({1, 24}, {24, 24}, false, 8), 20},
        {make_goal({40, 46}, {48, 48}, false, 8), 100},
        {make_goal({30, 70}, {30, 70}, true, 8), 60},
        {make_goal({62, 62}, {60, 66}, false, 8, 7 * 7 * 101), 20},
        {make_goal({49, 54}, {20, 120}, false, 16), 20},
        {make_goal({81, 88}, {70, 110}, false, 16, power(3, 30)), 8},
    }));
    CAPTURE(goal.description());
    const CheapestPrimes found = settle(goal, {top}, search::cpu_searchers(search::Method::sieve, 2));
    CHECK(found.is_complete);
    REQUIRE(found.primes.size() == top);
    std::vector<CostedPrime> plain = PlainEnumeration(goal, found.primes.back().isogeny_cost).found;
    plain.resize(std::min(plain.size(), top));
    CHECK((costed(found) == plain));
}

TEST_CASE("a search that runs out of room or of cost lists all that there is up to there") {
    const auto searchers = search::cpu_searchers(search::Method::sieve, 1);
    const PrimeGoal tight = make_goal({60, 64}, {40, 99}, false, 8, power(3, 34));
    const CheapestPrimes all = settle(tight, {1000}, searchers);
    CHECK((all.is_complete && all.searched_cost == PrimeLimits::any_cost && !all.primes.empty()));
    CHECK((costed(all) == PlainEnumeration(tight, 1e9).found));

    for (const unsigned cost : {2500U, PrimeLimits::any_cost}) {
        const PrimeGoal small = make_goal({17, 19}, {20, 21}, false, 8);
        const CheapestPrimes some = settle(small, {1000, cost}, searchers);
        CHECK((!some.is_complete && some.searched_cost <= cost && !some.primes.empty()));
        CHECK((costed(some) == PlainEnumeration(small, some.searched_cost).found));
    }
}

TEST_CASE("every CPU path finds the same cheapest primes of full length") {
    const PrimeGoal goal = make_goal({374, 382}, {384, 384}, false, 16);
    const auto by_brute = costed(settle(make_goal({374, 382}, {384, 384}, false, 16, power(3, 212)), {2},
                                        search::cpu_searchers(search::Method::brute, 2)));
    std::optional<std::vector<CostedPrime>> first;
    for (const search::CpuKernels* kernels : search::usable_cpu_kernels()) {
        const auto primes =
            costed(settle(goal, {5}, search::cpu_searchers(search::Method::sieve, 1, *kernels)));
        CHECK((primes == first.value_or(primes) && primes.front() == by_brute.front()));
        first = primes;
    }
}

TEST_CASE("no m costs less than the linear bound allows") {
    std::mt19937_64 random(17);
    const std::vector<std::uint32_t> primes = search::odd_primes_up_to(PrimeGoal::prime_beyond - 1);
    for (int round = 0; round < 400; ++round) {
        search::Space space{primes, 0, 0, 32, search::Exponents(primes.size())};
        search::Exponents m(primes.size());
        m[0] = random() % 250;
        for (unsigned left = 1 + random() % 6; left > 0; --left) {
            const std::size_t j = 1 + random() % (random() % 4 == 0 ? 255 : 6);
            m[j] = 1 + random() % (1 + 150 / (j * j));
        }
        for (std::size_t j = 0; j < m.size(); ++j)
            space.required[j] = random() % 3 == 0 ? random() % (m[j] + 1) : 0;
        const unsigned bits = bit_length(space.value(m));
        space.min_bits = bits - random() % std::min(bits, 3U);
        space.max_bits = bits + random() % 40;

        CAPTURE(Factors::of(primes, m).to_string(), space.description());
        const auto part =
            affordable_part(space, whole_region(space), moduli::odd_isogeny_cost(Factors::of(primes, m)));
        REQUIRE(part);
        double weight = 0;
        for (std::size_t j = 0; j < m.size(); ++j)
            weight += (m[j] - space.required[j]) * part->budget.weights[j];
        CHECK((part->region.contains(m) && weight < part->budget.limit));
    }
}

TEST_CASE("the shards of a shell tile it") {
    const PrimeGoal goal = make_goal({374, 382}, {384, 384}, false, 32);
    const search::Estimator estimator(goal.space);
    const Shell shell(estimator, shell_costs(goal).at(GENERATE(1, 35)));
    for (const unsigned count : {2, 7}) {
        driver::Coverage covered;
        for (unsigned index = 1; index <= count; ++index) {
            const std::vector<driver::Span> spans = shell.spans_of({index, count});
            CHECK((covered.gaps(spans) == spans));
            CHECK((shell.whole().candidates < 1e6 || spans.size() >= 6));
            for (const driver::Span& span : spans) covered.admit({span, {}});
        }
        CHECK((covered.spans() == std::vector{shell.whole().span}));
    }
}
