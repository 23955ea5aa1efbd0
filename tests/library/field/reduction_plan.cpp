#include "host/library/field/reduction_plan.hpp"

#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"

namespace isoforge {
namespace {

ReductionPlan plan_for(const char* prime, unsigned word_bits) {
    return plan_reduction(limbs_of(parse_prime(prime)), word_bits);
}

// Follows the plan to the letter, on GMP's integers.
Integer run(const ReductionPlan& plan, Integer c) {
    Integer multiplier;
    for (std::size_t i = plan.multiplier.size(); i-- > 0;) {
        multiplier = (multiplier << plan.word_bits) + plan.multiplier[i];
    }
    for (const std::size_t step : plan.steps) {
        const Integer q = c * plan.inverse % (Integer(1) << step * plan.word_bits);
        c = (c + (q * multiplier << plan.shift * plan.word_bits)) >> step * plan.word_bits;
    }
    return c;
}

TEST_CASE("a plan counts the products that the shape of p leaves") {
    CHECK(plan_for("zero-word-765", 32).word_products() == 264);
    CHECK(plan_for("sike-p751", 32).word_products() == 312);
    CHECK(plan_for("sike-p751", 64).word_products() == 84);
    CHECK(plan_for("csidh-512", 64).word_products() == 8 * 8 + 8);
    CHECK(plan_for("2^64*(7*2^128+1)-1", 64).word_products() == 4);  // words 1, 0 and 7
    CHECK(plan_for("431", 8).word_products() == 2 * 1 + 2);
}

TEST_CASE("the radix is as large as the power of two allows") {
    using Steps = std::vector<std::size_t>;
    CHECK(plan_for("sike-p434", 64).steps == Steps{3, 3, 1});
    CHECK(plan_for("sike-p751", 64).steps == Steps{5, 5, 2});
    CHECK(plan_for("zero-word-765", 32).steps == Steps{12, 12});
    CHECK(plan_for("2^255-19", 64).steps == Steps{1, 1, 1, 1});
}

TEST_CASE("following a plan divides by R") {
    const unsigned word_bits = GENERATE(8, 16, 32, 64);
    for (const char* name : {"3", "431", "2^64-1", "2^127-1", "2^256-189", "sike-p751", "2^16384-3"}) {
        const Integer p = parse_prime(name);
        for (const auto& plan :
             {plan_reduction(limbs_of(p), word_bits), plan_general_reduction(limbs_of(p), word_bits)}) {
            const Integer radix = Integer(1) << plan.words * word_bits;
            const Integer c = p * radix - 7;
            const Integer reduced = run(plan, c);
            CHECK((reduced * radix - c) % p == 0);
            CHECK(reduced < 2 * p);
            CHECK(plan.words * word_bits - plan.spare_bits == bit_length(p));
        }
    }
}

TEST_CASE("a plan refuses what it cannot describe") {
    for (const char* p : {"0", "1", "430", "2^16384+1"})
        CHECK_THROWS_AS(plan_for(p, 32), std::invalid_argument);
    CHECK_THROWS_AS(plan_for("431", 24), std::invalid_argument);
}

}  // namespace
}  // namespace isoforge
