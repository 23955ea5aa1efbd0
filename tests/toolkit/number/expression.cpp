#include "host/toolkit/number/expression.hpp"

#include "tests/support/catch.hpp"

using namespace isoforge;
using test::mentions;

TEST_CASE("every spelling of a prime has one value") {
    const std::string text =
        GENERATE(as<std::string>{}, "2^372*3^239-1", "2**372 * 3**239 - 1", "2^372·3^239 − 1",
                 "2^{372}3^{239} - 1", "2^{372} \\cdot 3^{239}-1", "2³⁷² × 3²³⁹ – 1", "2³⁷²3²³⁹−1",
                 " (4^186) * [0X3^0xEF] - 001\r\n", "-1 + 2^3_72*3^240/3", "p = 2ˆ372 ∗ 3ˆ239 − 1.",
                 "$p_{751} := \\left(2^{372}\\right) \\times 3^{239} - 1$,", "(pow(3, 239) << 372) - 1;",
                 "\ufeff0b10**0o564 * \\\n 3**240 // 3 - 1");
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
    CHECK(parse_integer("010") == 10);
    CHECK(parse_integer("2.0^10.0") == 1024);
    CHECK(parse_integer("primorial(10)") == 210);
}

TEST_CASE("variables take their values in order of appearance") {
    const Expression form("f*2^e-f");
    CHECK(form.variables() == std::vector<std::string>{"f", "e"});
    CHECK(form.evaluate(std::vector<Integer>{3, 4}) == 45);
}

TEST_CASE("a bad expression names its fault") {
    CHECK_THROWS_WITH(parse_integer(""), mentions("expected a number"));
    CHECK_THROWS_WITH(parse_integer("(1+2"), mentions("expected ')'"));
    CHECK_THROWS_WITH(parse_integer("2^372 3^239"), mentions("expected an operator at '3^239'"));
    CHECK_THROWS_WITH(parse_integer("1.5"), mentions("at '.5'"));
    CHECK_THROWS_WITH(parse_integer("1,000"), mentions("at ',000'"));
    CHECK_THROWS_WITH(parse_integer("1234..."), mentions("at '..'"));
    CHECK_THROWS_WITH(parse_integer("1024 = 2^10"), mentions("at '= 2^10'"));
    CHECK_THROWS_WITH(parse_integer("pow(2, 3, 5)"), mentions("expected ')'"));
    CHECK_THROWS_WITH(parse_integer("1.000"), mentions("at '.000'"));
    CHECK_THROWS_WITH(parse_integer("9007199254740992.0"), mentions("may have been rounded"));
    CHECK_THROWS_WITH(parse_integer("12ab"), mentions("'12ab' is not a number"));
    CHECK_THROWS_WITH(parse_integer("0x"), mentions("'0x' is not a number"));
    CHECK_THROWS_WITH(parse_integer("ff"), mentions("hex needs 0x"));
    CHECK_THROWS_WITH(parse_integer("7/2"), mentions("inexact"));
    CHECK_THROWS_WITH(parse_integer("7/0"), mentions("inexact"));
    CHECK_THROWS_WITH(parse_integer("2^-1"), mentions("negative exponent"));
}

TEST_CASE("a value never overflows or goes negative silently") {
    CHECK_THROWS_WITH(parse_natural("1-2"), mentions("negative"));
    CHECK_THROWS_WITH(parse_bounded("2^64+1", 0, 100), mentions("from 0 to 100"));
    CHECK(parse_bounded("2^64-1", 0, UINT64_MAX) == UINT64_MAX);
}

TEST_CASE("the limits hold exactly") {
    CHECK(bit_length(parse_integer("2^65535")) == Expression::max_bits);
    for (const char* text :
         {"2^65536", "9^9^9^9", "2^65535*2", "primorial(10^9)", "2^(2^64)", "1<<65536", "1<<2^64"}) {
        CHECK_THROWS_WITH(parse_integer(text), mentions("too large"));
    }
    CHECK_THROWS_WITH(parse_integer(std::string(1000, '(')), mentions("nests deeper"));
    CHECK_THROWS_WITH(parse_integer(std::string(1000, '-')), mentions("nests deeper"));
    CHECK_THROWS_WITH(parse_integer(std::string(1'000'000, '(')), mentions("longer than"));
}
