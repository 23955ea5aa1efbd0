#include "host/toolkit/number/factors.hpp"

#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;

TEST_CASE("large primes are found in powers, in words and through hints") {
    for (const char* text :
         {"2*4398046511381^6", "3*4294967279*4294967291", "4294967279^12*4294967291^12", "1048583^2*1048589"})
        CHECK(factor(parse_integer(text)).to_string() == text);
    const Expression typed("(2^61-1)^2*(6*4398046511381)^3");
    CHECK_FALSE(factor(typed.evaluate()).complete());
    CHECK(factor(typed.evaluate(), typed.parts(), Factoring::quick).to_string() ==
          "2^3*3^3*4398046511381^3*2305843009213693951^2");
}

TEST_CASE("a long run of primes is written as a primorial") {
    const auto written = [](const char* name) { return factor(parse_prime(name) + 1).to_short_string(); };
    CHECK(written("csidh-512") == "2*primorial(373)*587");
    CHECK(written("csidh-1792") == "2*primorial(1289)/149");
    CHECK(written("dctidh-194") == "2^386*primorial(1187)*7*41");
    CHECK(written("poke-3") == "2^192*3^243*5^28*7^2");
}

TEST_CASE("factors read back as the number that they came from") {
    gmp_randclass random(gmp_randinit_default);
    random.seed(16);
    const auto below = [&](unsigned n) { return Integer(random.get_z_range(n)).get_ui(); };
    for (int round = 0; round < 200; ++round) {
        Integer n = random.get_z_bits(below(100)) + 1;
        for (const std::uint32_t prime : primes_up_to(below(600)))
            n *= power(prime, below(8) == 0 ? below(4) : 1);
        const Factors factors = factor(n, {}, Factoring::quick);
        for (const std::string& text :
             {factors.to_string(), factors.to_short_string(), to_hex(n), n.get_str()}) {
            CAPTURE(text);
            CHECK(parse_integer(text) == n);
        }
    }
}
