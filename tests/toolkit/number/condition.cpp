#include "host/toolkit/number/condition.hpp"

#include <algorithm>
#include <random>

#include "host/toolkit/number/factors.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;

namespace {

const std::vector<std::string> names_a_b{"a", "b"};

bool holds_at(const std::string& text, const Integer& a, const Integer& b) {
    return std::ranges::all_of(Condition::parts_of(text, names_a_b),
                               [&](const Condition& part) { return part.holds(std::array{a, b}); });
}

}  // namespace

TEST_CASE("expressions have the functions that conditions need") {
    const std::vector<std::pair<const char*, int>> cases{{"gcd(12, 18, 27)", 3},
                                                         {"-7 % 4", 1},
                                                         {"7 mod 4", 3},
                                                         {"bits(2^64)", 65},
                                                         {"ceil(256/log2(3))", 162},
                                                         {"⌊7/2⌋", 3},
                                                         {"log2(2^500)", 500},
                                                         {"floor(log2(2^500-1))", 499},
                                                         {"max(1,5,2)-min(4,3)", 2},
                                                         {"abs(-3)", 3},
                                                         {"valuation(48,2)", 4},
                                                         {"smooth(4*7*11*13, 11)", 308},
                                                         {"smooth(49, 7)", 49},
                                                         {"smooth(2*16411, 16411)", 32822},
                                                         {"smooth(16411*16417*2^70, 16411)/2^70", 16411}};
    for (const auto& [text, value] : cases) {
        CAPTURE(text);
        CHECK(parse_integer(text) == value);
    }
    CHECK_THROWS_WITH(parse_integer("1 + 7 mod 4"), test::mentions("ambiguous"));
    CHECK_THROWS_WITH(parse_integer("gcd(4)"), test::mentions("gcd(a, b)"));
    CHECK_THROWS_WITH(parse_integer("smooth(4, 2^21)"), test::mentions("2^20"));
}

TEST_CASE("a fractional power in a condition compares as the real number does") {
    const Integer root = power(3, 100);
    CHECK(holds_at("a == b^(1/2)", root, root * root));
    CHECK(holds_at("a > b^(1/2) > a - 1", root, root * root - 1));
    CHECK(holds_at("a < b^0.5", root, root * root + 1));
    CHECK(holds_at("(a/b)^(3/2) == 27/8 and (a/b)^(-1/2) < 1", 9, 4));
    CHECK(holds_at("242.9999 < a^log2(b) < 243.0001", 32, 3));
    CHECK_FALSE(holds_at("a^(1/2) < b", -4, 1));
    CHECK_THROWS_WITH(parse_integer("4^(1/2)"), test::mentions("fractional exponent"));
}

TEST_CASE("conditions are read as people write them") {
    for (const char* text : {"a == 7",          "a=7",
                             "5 < a <= 7",      "a ≥ 7 and b ≠ 1",
                             "a>1 && b>1, a<b", "a < 1 OR b > 1",
                             "not a == 8",      "!(a<b and b<a)",
                             "a ≡ 3 (mod 4)",   "a \\equiv 3 \\pmod{4}",
                             "a == 3 mod 4",    "a mod 4 == 3",
                             "b != 1 mod 4",    "a | b+2",
                             "IsPrime(a)",      "is_prime(2^127-1)",
                             "gcd(a,30)==1",    "issmooth(b, 3)",
                             "1<<a > b",        "(a+1)*(b+1) > (a+b)",
                             "a/b < 1",         "a > 1 or 1/(a-7) > 0"}) {
        CAPTURE(text);
        CHECK(holds_at(text, 7, 12));
    }
    for (const char* text :
         {"a != 7", "5 < a < 7", "a > 1 and b < 1", "not isprime(a)", "isprime(-a)", "isprime(a/2)",
          "a == 1 mod 4", "a | b", "issmooth(a*b, 5)", "1/(a-7) > 0", "a<1 and b<1 or b<a"}) {
        CAPTURE(text);
        CHECK_FALSE(holds_at(text, 7, 12));
    }
    CHECK(Condition::parts_of("1 < a < 9 and (b > 1, isprime(a))", names_a_b).size() == 4);
}

TEST_CASE("a condition that cannot be read names the cause") {
    const std::vector<std::pair<std::string, const char*>> cases{
        {"c > 1", "unknown variable 'c'; the variables are a, b"},
        {"a % 2", "is not a condition"},
        {"a >", "lacks one of its sides"},
        {"a > 1 and", "empty"},
        {"isprim(a)", "isprime(n)"},
        {std::string(200, '!') + "a > 1", "deeper"}};
    for (const auto& [text, cause] : cases)
        CHECK_THROWS_WITH(Condition::parts_of(text, names_a_b), test::mentions(cause));
}

TEST_CASE("a costly condition is left open, unless a cheap part decides it") {
    const auto cheaply = [](const char* text, const Integer& a) {
        return Condition::parts_of(text, names_a_b).at(0).holds_if_cheap(std::array<Integer, 2>{a, 1});
    };
    const Integer large = parse_integer("2^127-1");
    CHECK(cheaply("isprime(a)", 587) == true);
    CHECK(cheaply("isprime(3*a)", large) == false);
    CHECK(cheaply("isprime(a) or b == 1", large) == true);
    CHECK_FALSE(cheaply("not isprime(a)", large).has_value());
    CHECK_FALSE(cheaply("smooth(a-1, 1000) > 5", large).has_value());
}

TEST_CASE("the bounds of an expression hold all its values") {
    std::mt19937 random(1);
    for (const char* text :
         {"a*b-a^2", "(a-b)^3/(b+20)", "2^a*b", "a^b", "bits(a)+abs(b)", "a//b", "log2(a)*min(a,b)",
          "smooth(a*b+1, 3)", "a % b", "gcd(a,b)", "primorial(a)", "b << a"}) {
        const Expression expression = expression_over(text, names_a_b);
        int bounded = 0;
        for (int trial = 0; trial < 30; ++trial) {
            const int a = static_cast<int>(random() % 14) - 5;
            const int b = static_cast<int>(random() % 14) - 5;
            const int width = trial % 4;
            const auto bounds = expression.bounds_at(
                std::vector<std::optional<Bounds>>{Bounds{a, a + width}, Bounds{b, b + width}});
            bounded += bounds ? 1 : 0;
            for (int i = 0; bounds && i < (width + 1) * (width + 1); ++i) {
                mpq_class value;
                if (!expression.value_at(value,
                                         std::array<Integer, 2>{a + i % (width + 1), b + i / (width + 1)}))
                    continue;
                CAPTURE(text, a, b, width);
                CHECK((bounds->least <= value && value <= bounds->most));
            }
        }
        CHECK(bounded > 0);
    }
}
