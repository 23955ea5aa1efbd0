#include "host/toolkit/number/expression.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "host/toolkit/number/pasted.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using test::mentions;

TEST_CASE("every spelling of a prime has one value") {
    const std::string text =
        GENERATE(as<std::string>{}, "2^372*3^239-1", "2**372 * 3**239 - 1", "2^372·3^239 − 1",
                 "2^{372}3^{239} - 1", "2^{372} \\cdot 3^{239}-1", "2³⁷² × 3²³⁹ – 1", "2³⁷²3²³⁹−1",
                 " (4^186) * [0X3^0xEF] - 001\r\n", "-1 + 2^3_72*3^240/3", "p = 2ˆ372 ∗ 3ˆ239 − 1.",
                 "$p_{751} := \\left(2^{372}\\right) \\times 3^{239} - 1$,", "(pow(3, 239) << 372) - 1;",
                 "\ufeff0b10**0o564 * \\\n 3**240 // 3 - 1", R"(\( p = 2^{372} \times 3^{239} - 1 \))",
                 "2^372 3^239 - 1", "2^{372}(3^200)(3^39)-1", "p = 2^372*3^239-1 # SIKE, level 5",
                 "p := 2^372*3^240 div 3 - 1; // SIKE",
                 R"(\[ p_{\text{SIKE}} &= \frac{2^{373}}{2}\,3^{239}-1 \])", "2^371*3^238*3#-1", "SIKEp751",
                 "ZZ(2)^372*prod([3^200, 3^39])-1", "2^372/3*3^240-1", "1.5 × 2^373 × 3^238 − 1");
    CAPTURE(text);
    CHECK(parse_integer(text) == (Integer(1) << 372) * power(3, 239) - 1);
}

TEST_CASE("operators bind as in Python") {
    CHECK(parse_integer("2^3^2") == 512);
    CHECK(parse_integer("-2^2") == -4);
    CHECK(parse_integer("10-3-2") == 5);
    CHECK(parse_integer("24/4/2") == 3);
    CHECK(parse_integer("2+3*4") == 14);
    CHECK(parse_integer("1<<3-1") == 4);
    CHECK(parse_integer("-7//2*2") == -8);
    CHECK(parse_integer("010") == 10);
    CHECK(parse_integer("2.0^10.0") == 1024);
    CHECK(parse_integer("primorial(10)") == 210);
}

TEST_CASE("a product of primes keeps the ends that its language gives it") {
    for (const char* text :
         {"4*prod(primes(3,374))*587-1", "2*math.prod(primerange(379))*587-1",
          "2*prod(prime_range(0, 374))*587-1", "4*&*PrimesInInterval(3,373)*587-1",
          "2 * &*PrimesUpTo(373) * 587 - 1", "2*373#*587-1", R"(2 \cdot 373\# \cdot 587 - 1)"}) {
        CAPTURE(text);
        CHECK(parse_integer(text) == parse_integer("csidh-512"));
    }
    CHECK(parse_integer("prod(primes(3,7))") == 15);
    CHECK(parse_integer("prod(primes(9,3))") == 1);
}

TEST_CASE("decimals and exponents are exact") {
    CHECK(parse_integer("1e9+7") == 1'000'000'007);
    CHECK(parse_integer("2.5E+3") == 2500);
    CHECK(parse_integer("1e23") == power(10, 23));
    CHECK(parse_integer("1200e-2") == 12);
    CHECK(parse_real("25.8") == 25.8);
    CHECK(parse_real(" 1/4") == 0.25);
    CHECK(parse_real("2^-3") == 0.125);
    CHECK(parse_real("0x10") == 16);
    for (const char* text : {"1e+23", "1.23E+114", "1.2e20", "9007199254740992.0"})
        CHECK_THROWS_WITH(parse_integer(text), mentions("may have been rounded"));
    for (const char* text : {"inf", "nan", "1e999"}) CHECK_THROWS_WITH(parse_real(text), mentions("finite"));
}

TEST_CASE("an ambiguous spelling is refused with both readings") {
    CHECK_THROWS_WITH(parse_integer("1 000 003"), mentions("the product 1*000, or the one number 1000"));
    CHECK_THROWS_WITH(parse_integer("2 372 3 239 - 1"), mentions("the product 2*372, or"));
    CHECK_THROWS_WITH(parse_integer("2^1 279 - 1"), mentions("the one number 1279"));
    CHECK_THROWS_WITH(parse_integer("0x8 0x56"), mentions("the product 0x8*0x56, or the list [0x8,0x56]"));
    CHECK_THROWS_WITH(parse_integer("12/2(3)"), mentions("(a/b)*c, or a/(b*c)"));
    CHECK_THROWS_WITH(Expression("2^2f-1"), mentions("a^2*f, or a^(2*f)"));
    CHECK_THROWS_WITH(parse_integer("1.000"), mentions("the integer 1000, or a decimal fraction"));
    CHECK_THROWS_WITH(parse_real("1,5"), mentions("or several"));
    CHECK_THROWS_WITH(parse_integer("2*373 # - 1"), mentions("or a comment"));
}

TEST_CASE("a form has a value only where that is an integer") {
    const auto at = [](const char* form, int x) {
        return Expression(form).integer_at(std::vector<Integer>{x});
    };
    CHECK(at("x^2/2 + x/2", 5) == Integer(15));
    CHECK(at("2x^2(x+1)", 5) == Integer(300));
    CHECK_FALSE(at("x/2", 5));
    CHECK_FALSE(at("2^x", -1));
    CHECK_FALSE(at("1/x", 0));
}

namespace {

struct Written {
    Integer value;
    std::string text;  // in brackets, unless it is a plain number
};

// A random expression, with each of its parts in one of the ways that we read.
Written random_expression(std::mt19937& random, int depth) {
    const auto one_of = [&](std::vector<const char*> layouts, const auto&... parts) {
        return fmt::format(fmt::runtime(layouts[random() % layouts.size()]), parts...);
    };
    if (depth == 0) {
        const unsigned n = random() % 2000;
        return {n, one_of({"{}", "{:#x}", "{:#b}", "{}.0", "{}0e-1"}, n)};
    }
    const auto [a, left] = random_expression(random, depth - 1);
    const auto [b, right] = random_expression(random, random() % depth);
    const unsigned k = random() % 4;
    switch (random() % 5) {
        case 0: return {a + b, one_of({"({}+{})", R"(\left({} + {}\right))"}, left, right)};
        case 1: return {a - b, one_of({"({}-{})", "[{} − {}]", "({} + -{})"}, left, right)};
        case 2:
            return {a * b, one_of({"({}*{})", "({}·{})", R"({{{} \times {}}})", "({}({}))", "prod([{}, {}])"},
                                  left, right)};
        case 3:
            return {a, one_of({"({0}/{1}*{1})", "({0}*{1} // {1})", R"((\frac{{{0}}}{{{1}}}\,{1}))"}, left,
                              k + 1)};
        default: return {power(a, k), one_of({"({}^{})", "({}**{})", "({}^{{{}}})", "pow({}, {})"}, left, k)};
    }
}

}  // namespace

TEST_CASE("a random expression has its value in any mix of spellings") {
    std::mt19937 random(23);
    for (int round = 0; round < 2000; ++round) {
        const auto [value, text] = random_expression(random, round % 5);
        CAPTURE(text);
        REQUIRE(parse_integer(text) == value);
        REQUIRE(parse_integer(plain_expression("p = " + text + " # a, b")) == value);
        const double real = std::ldexp(random(), static_cast<int>(random() % 200) - 100);
        REQUIRE(parse_real(fmt::format("{}", real)) == real);
    }
}

TEST_CASE("variables take their values in order of appearance") {
    const Expression form("f*2^e-f");
    CHECK(form.variables() == std::vector<std::string>{"f", "e"});
    CHECK(form.evaluate(std::vector<Integer>{3, 4}) == 45);
}

TEST_CASE("a bad expression names its fault") {
    CHECK_THROWS_WITH(parse_integer(""), mentions("expected a number"));
    CHECK_THROWS_WITH(parse_integer("(1+2"), mentions("expected ')'"));
    CHECK_THROWS_WITH(parse_integer("sqrt(4)"), mentions("'sqrt' is not a function"));
    CHECK_THROWS_WITH(parse_integer("1.5"), mentions("not an integer"));
    CHECK_THROWS_WITH(parse_integer("1,000"), mentions("without commas"));
    CHECK_THROWS_WITH(parse_integer("1234..."), mentions("at '..'"));
    CHECK_THROWS_WITH(parse_integer("1024 = 2^10"), mentions("at '= 2^10'"));
    CHECK_THROWS_WITH(parse_integer("pow(2, 3, 5)"), mentions("expected ')'"));
    CHECK_THROWS_WITH(parse_integer("12ab"), mentions("'ab' is not a number"));
    CHECK_THROWS_WITH(parse_integer("0x"), mentions("'0x' is not a number"));
    CHECK_THROWS_WITH(parse_integer("ff"), mentions("hex needs 0x"));
    CHECK_THROWS_WITH(parse_integer("7/2"), mentions("not an integer"));
    CHECK_THROWS_WITH(parse_integer("7/0"), mentions("divides by zero"));
    CHECK_THROWS_WITH(parse_integer("2^-1"), mentions("not an integer"));
}

TEST_CASE("a value never overflows or goes negative silently") {
    CHECK_THROWS_WITH(parse_natural("1-2"), mentions("negative"));
    CHECK_THROWS_WITH(parse_bounded("2^64+1", 0, 100), mentions("from 0 to 100"));
    CHECK(parse_bounded("2^64-1", 0, UINT64_MAX) == UINT64_MAX);
}

TEST_CASE("the limits hold exactly") {
    CHECK(bit_length(parse_integer("2^65535")) == Expression::max_bits);
    for (const char* text : {"2^65536", "9^9^9^9", "2^65535*2", "primorial(10^9)", "2^(2^64)", "1<<65536",
                             "1<<2^64", "2^-(2^64)", "(1/3)^50000", "1e99999999999999999999"}) {
        CHECK_THROWS_WITH(parse_integer(text), mentions("too large"));
    }
    CHECK_THROWS_WITH(parse_integer(std::string(1000, '(')), mentions("nests deeper"));
    CHECK_THROWS_WITH(parse_integer(std::string(1000, '-')), mentions("nests deeper"));
    CHECK_THROWS_WITH(parse_integer(std::string(1'000'000, '(')), mentions("longer than"));
}
