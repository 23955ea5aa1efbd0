#include "host/finder/search/cpu/searcher.hpp"
#include "host/finder/search/run.hpp"
#include "tests/finder/search/oracle.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace isoforge;
using namespace isoforge::search;

namespace {

void check_every_cpu_path(const test::KnownSpace& known) {
    for (const CpuKernels* kernels : usable_cpu_kernels()) {
        for (const Method method : {Method::sieve, Method::brute, Method::euclid}) {
            if (method == Method::euclid && known.candidates > 200000) continue;  // slow where primes are few
            CAPTURE(kernels->name, method);
            test::check_hits(known, cpu_searchers(method, 1, *kernels));
        }
    }
}

// Drops every suspect.
const CpuKernels blind_kernels{"blind", 1, [](Method, unsigned) -> CpuKernels::Kernel {
                                   return [](const Tables&, SweepTask, std::uint32_t*, SuspectSink&) {};
                               }};

}  // namespace

TEST_CASE("every CPU path finds the known hits") {
    for (const auto& known : test::known_spaces(5e7)) check_every_cpu_path(known);
}

TEST_CASE("the sieve finds the known hits of the large spaces, on any number of threads") {
    for (const auto& known : test::known_spaces(1e11)) {
        for (const unsigned threads : {2, 7}) test::check_hits(known, cpu_searchers(Method::sieve, threads));
    }
}

TEST_CASE("the sieve finds every hit of the full vectors", "[shared]") {
    for (const auto& known : test::read_spaces(test::shared_path("vectors/search.jsonl"))) {
        test::check_hits(known, cpu_searchers(Method::sieve, 2));
    }
}

TEST_CASE("every CPU path agrees with GMP on random spaces") {
    std::mt19937_64 random(2024);
    std::size_t hits = 0;
    for (int round = 0; round < 120; ++round) {
        const test::KnownSpace known = test::enumerate(test::random_space(random, 1e4));
        check_every_cpu_path(known);
        hits += known.hits.size();
    }
    CHECK(hits > 10'000);
}

TEST_CASE("the sieve agrees with brute force on random spaces that fill its boxes") {
    std::mt19937_64 random(7);
    for (int round = 0; round < 30; ++round) {
        Space space = test::random_space(random, 3e6);
        space.word_bits = 16;
        test::check_hits({space.description(), space, 0, find_hits(space, cpu_searchers(Method::brute, 1))},
                         cpu_searchers(Method::sieve, 1));
    }
}

TEST_CASE("a zero 32- or 64-bit word is found wherever it lies in its box") {
    std::mt19937_64 random(64);
    for (int round = 0; round < 40; ++round) {
        const Space space = test::space_around_zero_limb(random, round % 2 == 0 ? 32 : 64, 2e6);
        const test::KnownSpace known{space.description(), space, 0,
                                     find_hits(space, cpu_searchers(Method::brute, 1))};
        REQUIRE_FALSE(known.hits.empty());
        for (const CpuKernels* kernels : usable_cpu_kernels()) {
            for (const Method method : {Method::sieve, Method::euclid})
                test::check_hits(known, cpu_searchers(method, 1, *kernels));
        }
    }
}

TEST_CASE("the lift and Euclid's algorithm agree with brute force on long and on narrow spaces") {
    for (const Space& space :
         {make_space({3, 5, 7}, 2090, 2093, 16), make_space({5, 7, 11, 13}, 700, 700, 16),
          make_space(odd_primes_up_to(127), 374, 382, 16, power(3, 222))}) {
        const test::KnownSpace known{space.description(), space, 0,
                                     find_hits(space, cpu_searchers(Method::brute, 2))};
        REQUIRE(known.hits.size() > 100);
        for (const CpuKernels* kernels : usable_cpu_kernels()) {
            test::check_hits(known, cpu_searchers(Method::sieve, 1, *kernels));
            if (space.primes.size() > 4) test::check_hits(known, cpu_searchers(Method::euclid, 1, *kernels));
        }
    }
}

TEST_CASE("the check of a known hit catches a back end that misses it") {
    for (const unsigned word_bits : {8, 16, 32, 64}) {
        CHECK_NOTHROW(cpu_searchers(Method::sieve, 1)[0]->check_known_hit(word_bits));
        CHECK_THROWS_WITH(cpu_searchers(Method::sieve, 1, blind_kernels)[0]->check_known_hit(word_bits),
                          test::mentions("missed a known hit"));
    }
}

TEST_CASE("a stopped search says so, and a failure in a thread reaches the caller") {
    const Space space = make_space(odd_primes_up_to(29), 353, 479, 16);
    const Searchers searchers = cpu_searchers(Method::sieve, 3);
    StopFlag stop = false;
    SECTION("stop") {
        CHECK_FALSE(run_search(space, searchers, stop, [&](const Exponents&) { stop = true; }));
    }
    SECTION("in the caller's thread") {
        const auto fail = [](const Exponents&) { throw std::runtime_error("disk full"); };
        CHECK_THROWS_WITH(run_search(space, searchers, stop, fail), "disk full");
    }
    SECTION("in a worker") {
        const CpuKernels failing{
            "failing", 1, [](Method, unsigned) -> CpuKernels::Kernel { throw std::runtime_error("lost"); }};
        CHECK_THROWS_WITH(find_hits(space, cpu_searchers(Method::sieve, 3, failing)), "lost");
    }
}
