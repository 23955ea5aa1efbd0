#include "host/finder/search/count.hpp"

#include "tests/finder/search/oracle.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::search;

TEST_CASE("the known spaces have their sizes") {
    for (const auto& known : test::known_spaces(1e11)) {
        CAPTURE(known.name);
        const Estimator estimator(known.space);
        CHECK(count_exactly(estimator, 2) == known.candidates);
        CHECK(std::abs(estimator.candidates() / known.candidates - 1) < 0.02);
        if (known.hits.size() > 300)
            CHECK(std::abs(estimator.expected_hits() / known.hits.size() - 1) < 0.25);
    }
}

TEST_CASE("the count matches the paper's Table 1") {
    const auto count = [](std::uint32_t smooth) {
        return count_exactly(Estimator(make_space(odd_primes_up_to(smooth), 353, 479, 32)), 2);
    };
    CHECK(count(5) == 14'406);
    CHECK(count(19) - count(17) == 485'711'473'846);
    CHECK(count(23) - count(19) == 6'966'901'075'661);
}

TEST_CASE("the count agrees with GMP on random spaces") {
    std::mt19937_64 random(11);
    for (int round = 0; round < 60; ++round) {
        const test::KnownSpace known = test::enumerate(test::random_space(random, 2e4));
        CAPTURE(known.name);
        CHECK(count_exactly(Estimator(known.space), 1 + round % 3) == known.candidates);
    }
}

TEST_CASE("the count settles numbers that are closer to a bound than their logarithms can tell") {
    // 2^64 - 1 is the product of these primes, and 2^64 + 1 would be the next odd number.
    const std::vector<std::uint32_t> primes{3, 5, 17, 257, 641, 65537, 6700417};
    for (const unsigned bits : {64, 65, 128, 129}) {
        const Space space = make_space(primes, bits, bits, 8, Integer(257) * 641 * 65537 * 6700417);
        CHECK(count_exactly(Estimator(space), 1) == test::enumerate(space).candidates);
    }
}
