#include <algorithm>
#include <ranges>
#include <set>

#include "host/finder/hunt/cpu/prober.hpp"
#include "host/finder/hunt/forecast.hpp"
#include "host/finder/hunt/prime_test.hpp"
#include "host/finder/hunt/run.hpp"
#include "host/finder/hunt/unit_word.hpp"
#include "host/finder/hunt/work_list.hpp"
#include "host/finder/moduli/isogeny_cost.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "host/finder/search/run.hpp"
#include "host/toolkit/number/factors.hpp"
#include "host/toolkit/number/primes.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::hunt;
using search::make_space;
using search::odd_primes_up_to;

namespace {

constexpr double patience = 1200;  // seconds: it ends a broken hunt, but no slow machine's

std::vector<Integer> hits_of(const Goal& goal, const Hunters& hunters, std::uint64_t count,
                             Ending ending = Ending::enough_hits) {
    std::vector<Integer> hits;
    const auto listener = [&](const Integer& m) { hits.push_back(m); };
    CHECK(run_hunt(goal, hunters, {count, patience}, false, listener).ending == ending);
    CHECK(std::set(hits.begin(), hits.end()).size() == hits.size());
    return hits;
}

Hunters sampling(const Goal& goal, std::uint64_t seed, unsigned threads = 1,
                 Sampling method = Sampling::divisors) {
    return cpu_hunters(std::make_shared<const SamplingPlan>(goal, seed, method), threads);
}

void check_in_space(const Integer& m, const search::Space& space) {
    CHECK(bit_length(m) >= space.min_bits);
    CHECK(bit_length(m) <= space.max_bits);
    Integer rest = m;
    for (std::size_t j = 0; j < space.primes.size(); ++j)
        CHECK(remove_factor(rest, space.primes[j]) >= space.required[j]);
    CHECK(rest == 1);
}

}  // namespace

TEST_CASE("every hit is in its space and has its zero words") {
    const Goal goal =
        GENERATE(Goal{make_space(odd_primes_up_to(53), 374, 382, 32), 1, false, {}},
                 Goal{make_space(odd_primes_up_to(61), 374, 382, 32, power(3, 154)), 1, false, {}},
                 Goal{make_space(odd_primes_up_to(127), 380, 380, 8), 5, false, {}},
                 Goal{make_space(odd_primes_up_to(31), 2000, 2100, 16), 2, false, {}},
                 Goal{make_space({5, 13, 101, 1009, 4294967291}, 300, 400, 16), 1, false, {}});
    const Sampling method = GENERATE(Sampling::divisors, Sampling::fractions);
    CAPTURE(goal.space.description(), method);
    for (const Integer& m : hits_of(goal, sampling(goal, 3, 1, method), 20)) {
        check_in_space(m, goal.space);
        bool has_zeros = false;
        for (Integer rest = m; rest > 0; rest >>= goal.space.word_bits)
            has_zeros |= rest % (Integer(1) << goal.zero_bits()) == 0;
        CHECK(has_zeros);
    }
}

TEST_CASE("a seed gives the same hits on any number of threads, and another seed gives others") {
    const Goal goal{make_space(odd_primes_up_to(127), 370, 384, 8), 5, false, {}};
    const Sampling method = GENERATE(Sampling::divisors, Sampling::fractions);
    const std::vector<Integer> hits = hits_of(goal, sampling(goal, 1, 1, method), 600);
    CHECK(hits == hits_of(goal, sampling(goal, 1, 3, method), 600));
    const std::vector<Integer> others = hits_of(goal, sampling(goal, 2, 1, method), 600);
    CHECK(std::ranges::find_first_of(hits, others) == hits.end());
}

TEST_CASE("every CPU kernel finds the same hits") {
    // The last takes all three phases of an expansion.
    const auto [method, zero_words, bound] =
        GENERATE(table<Sampling, unsigned, unsigned>({{Sampling::divisors, 2, 127},
                                                      {Sampling::fractions, 2, 127},
                                                      {Sampling::fractions, 4, 127},
                                                      {Sampling::fractions, 7, 541}}));
    SamplingPlan plan({make_space(odd_primes_up_to(bound), 740, 766, 8), zero_words, false, {}}, 1, method);
    plan.v.resize(list_step);
    plan.tops.resize(zero_words == 7 ? 8 : 2);
    CHECK((plan.expansion.phase_count == Expansion::most_phases) == (zero_words == 7));
    const auto shared = std::make_shared<const SamplingPlan>(std::move(plan));
    const std::vector<Hit> hits = cpu_hunters(shared, 1, probe_portable)[0]->run(0, 1);
    CHECK_FALSE(hits.empty());
    for (const CpuProbe probe : cpu_probes() | std::views::drop(1))
        CHECK((cpu_hunters(shared, 1, probe)[0]->run(0, 1) == hits));
}

TEST_CASE("the model predicts the rate of unrelated hits") {
    const auto [method, zero_words, tolerance] = GENERATE(
        table<Sampling, unsigned, double>({{Sampling::divisors, 5, 3}, {Sampling::fractions, 6, 1.5}}));
    const Goal goal{make_space(odd_primes_up_to(127), 370, 384, 8), zero_words, false, {}};
    const Tally tally =
        run_hunt(goal, sampling(goal, 4, 1, method), {3000, patience}, false, [](const Integer&) {}).tally;
    const double ratio = tally.families / (tally.tries * SamplingPlan(goal, 4, method).families_a_word);
    CHECK(ratio > 1 / tolerance);
    CHECK(ratio < tolerance);
}

TEST_CASE("continued fractions are chosen for wide words, and give cheaper isogenies") {
    const auto goal_of = [](unsigned zero_words) {
        return Goal{make_space(odd_primes_up_to(127), 370, 384, 8), zero_words, false, {}};
    };
    CHECK(best_sampling(goal_of(2)) == Sampling::divisors);
    CHECK(best_sampling(goal_of(8)) == Sampling::fractions);

    const Goal goal = goal_of(5);
    const auto total_cost = [&](Sampling method) {
        double cost = 0;
        for (const Integer& m : hits_of(goal, sampling(goal, 1, 1, method), 500))
            cost += moduli::odd_isogeny_cost(Factors::of(goal.space.primes, exponents_of(m, goal.space)));
        return cost;
    };
    CHECK(total_cost(Sampling::fractions) < 0.8 * total_cost(Sampling::divisors));
}

TEST_CASE("the eras of a hunt relax until any number of the space may come") {
    const SamplingPlan plan({make_space(odd_primes_up_to(127), 370, 384, 64, 27), 1, false, {}}, 1,
                            Sampling::fractions);
    CHECK(plan.eras.front().common % 101 == 0);
    CHECK(plan.eras.back().common == 27);
    const unsigned bits = bit_length(plan.base_of(0));
    for (const SamplingPlan::Era& era : plan.eras) {
        const Integer base = plan.base_of(static_cast<std::uint64_t>(era.end) + 1);
        CHECK(base % 27 == 0);
        CHECK(std::max(bit_length(base), bits) - std::min(bit_length(base), bits) <= 2);
    }
}

TEST_CASE("a round stays short where hits abound") {
    const Goal goal{make_space(odd_primes_up_to(61), 250, 256, GENERATE(8, 16)), 1, false, {}};
    const std::size_t hits = sampling(goal, 5)[0]->run(0, 1).size();
    CHECK(hits > 0);
    CHECK(hits < 200'000);

    const Goal longest{make_space(odd_primes_up_to(1626), 4000, 4096, 8), 1, false, {}};
    CHECK(sampling(longest, 5)[0]->run(0, 1).size() < 10'000);
}

TEST_CASE("a hunt for primes gives just those of its hits that make one, however the tests are shared") {
    const unsigned two_power = GENERATE(1, 120);
    const Goal any{make_space(odd_primes_up_to(31), 120, 128, 16), 1, false, {}};
    std::vector<Integer> expected = hits_of(any, sampling(any, 6), 3000);
    std::erase_if(expected, [&](const Integer& m) { return !is_probable_prime((m << two_power) - 1); });
    REQUIRE(expected.size() > 20);
    const Goal primes{any.space, 1, false, two_power};
    CHECK(hits_of(primes, sampling(primes, 6, 3), expected.size()) == expected);
}

TEST_CASE("a hit's exponents are found again") {
    const search::Space space = make_space({3, 5, 127, 4294967291}, 1, 4096, 8);
    for (std::uint16_t e = 0; e < 90; ++e) {
        const search::Exponents exponents{e, static_cast<std::uint16_t>(89 - e), 0, e};
        CHECK(exponents_of(space.value(exponents), space) == exponents);
    }
}

TEST_CASE("a test of primality gives up when it is stopped") {
    const Goal goal{make_space({3}, 1, 400, 8), 1, false, 372};
    CHECK(gives_prime(goal, power(3, 239), false));
    CHECK_FALSE(gives_prime(goal, power(3, 239), true));
    CHECK(gives_prime({goal.space, 1, false, 4204}, 3, false));  // in three stretches
}

#ifndef __SANITIZE_ADDRESS__  // under which the rounds that find nothing take minutes
TEST_CASE("a hunt in a small space ends, always with the same good share of what the search finds") {
    const Goal goal{make_space(odd_primes_up_to(17), 100, 110, 16), 1, false, {}};
    std::set<Integer> all;
    for (const auto& hit : search::find_hits(goal.space, search::cpu_searchers(search::Method::sieve, 1)))
        all.insert(goal.space.value(hit));
    const std::vector<Integer> hits = hits_of(goal, sampling(goal, 1), UINT64_MAX, Ending::run_dry);
    CHECK(3 * hits.size() > all.size());
    CHECK(hits == hits_of(goal, sampling(goal, 1, 3), UINT64_MAX, Ending::run_dry));
    CHECK(std::ranges::all_of(hits, [&](const Integer& m) { return all.contains(m); }));
}
#endif

#ifdef ISOFORGE_HAS_FPLLL
TEST_CASE("the lattice gives m = 1 mod 2^w, the same on any number of threads") {
    const Goal goal =
        GENERATE(Goal{make_space(odd_primes_up_to(97), 370, 382, 64), 1, true, {}},
                 Goal{make_space(odd_primes_up_to(53), 370, 382, 32, power(3, 100) * 53), 1, true, {}},
                 Goal{make_space(odd_primes_up_to(500), 370, 382, 64, 499), 1, true, {}},
                 Goal{make_space({3}, 100, 4000, 8), 1, true, {}});
    CAPTURE(goal.space.description());
    const std::vector<Integer> hits = hits_of(goal, unit_word_hunters(goal, 1, 1), 20);
    CHECK(hits == hits_of(goal, unit_word_hunters(goal, 1, 3), 20));
    for (const Integer& m : hits) {
        check_in_space(m, goal.space);
        CHECK(m % (Integer(1) << goal.space.word_bits) == 1);
    }
}
#endif

TEST_CASE("a hunt counts a round that it has begun, and the hits that it holds back") {
    const Goal goal{make_space(odd_primes_up_to(53), 374, 382, 32), 1, false, 384};
    std::vector<Integer> reported;
    Reporter reporter(goal, 1000, UINT64_MAX, [&](const Integer& m) { reported.push_back(m); });
    driver::StopFlag stop = false;
    HuntWorkList work(reporter, stop);
    const auto finish = [&](std::uint32_t place, int m) {
        const auto key = [](std::uint32_t at) {
            return Finding{0, at, 0, 0}.position().substr(0, Finding::key_bytes);
        };
        const driver::Span span{place == 0 ? start_of_round(0) : key(place), key(place + 1)};
        work.finish({{span, {Finding{0, place, 1, m}.position()}}});
    };
    finish(0, 3);
    CHECK(reporter.tally(1).tries == 1000);
    finish(2, 5);
    finish(3, 3);
    finish(4, 0);
    finish(5, 5);
    CHECK(work.hits_held_back() == 1);
    finish(1, 7);
    CHECK(work.hits_held_back() == 0);
    stop = true;
    finish(6, 9);
    CHECK(work.hits_held_back() == 1);
    CHECK(reported == std::vector<Integer>{3, 7, 5});
}
