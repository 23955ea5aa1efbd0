#include <algorithm>

#include "host/finder/moduli/roots.hpp"
#include "host/finder/moduli/scan.hpp"
#include "host/finder/moduli/stretch_sieve.hpp"
#include "host/finder/moduli/twist.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::moduli;

namespace {

const std::vector<std::string> only_x{"x"};

// Of the place along the values 1000, 1003, ...
RationalPolynomial along_x(const char* text) {
    return expression_over(text, only_x).polynomial_at(std::array{RationalPolynomial{1000, 3}}).value();
}

std::vector<Integer> primes_of_scan(const ScanRequest& request) {
    const Scan scan(request);
    Ranking ranking = scan.empty_ranking();
    const std::atomic<bool> stop = false;
    CHECK(scan.run(ranking, 3, stop, [](std::uint64_t) {}).tried == scan.candidates());
    std::vector<Integer> primes;
    for (const Shape& shape : ranking.proved(1)) primes.push_back(shape.p());
    return primes;
}

}  // namespace

TEST_CASE("the roots of a polynomial are those that trying every residue finds") {
    for (const std::uint64_t prime : {2, 3, 61, 67, 257, 1009}) {
        for (std::vector<std::uint64_t> f : {std::vector<std::uint64_t>{prime - 1, 0, 0, 0, 1},
                                             {0, 0, 1, 0, 0, 1},
                                             {1, 1, 0},
                                             {1, 0, 1},
                                             {1}}) {
            std::vector<std::uint64_t> expected;
            for (std::uint64_t x = 0; x < prime; ++x) {
                std::uint64_t value = 0;
                for (std::size_t i = f.size(); i-- > 0;) value = (value * x + f[i]) % prime;
                if (value == 0) expected.push_back(x);
            }
            std::vector<std::uint64_t> found = roots_modulo(f, prime);
            std::ranges::sort(found);
            CHECK(found == expected);
        }
    }
}

TEST_CASE("the sieve bounds every smooth part, to within two bits") {
    const char* text = GENERATE("(2*x^4-1)^2-1", "x*(x+1)*(x+2)/6", "2^70*3*x-6", "(x-1300)^3*(x^2+7)");
    constexpr std::uint32_t bound = 101;
    const SmoothnessSieve sieve(along_x(text), bound, 700);
    std::vector<std::uint32_t> logarithms(650);
    sieve.fill(logarithms, 50);
    const Expression polynomial(text);
    for (std::size_t i = 0; i < logarithms.size(); ++i) {
        const Integer value = abs(polynomial.evaluate(std::array{Integer(1000 + 3 * (50 + i))}));
        if (value == 0) continue;
        const Integer smooth = factor_up_to(value, bound).factored_part();
        const Integer most = sieve.most_at((logarithms[i] + sieve.units_in_a_bit - 1) / sieve.units_in_a_bit);
        if (most < smooth || most > 4 * smooth)
            FAIL(text << " at place " << i << ": " << most << " for " << smooth);
    }
    CHECK(std::ranges::max(logarithms) > 4 * sieve.units_in_a_bit);
}

TEST_CASE("only the smooth parts of polynomials are sieved, along stretches that repay it") {
    const auto calls = [](const char* text, std::uint64_t length) {
        return StretchSieve::calls_in(expression_over(text, only_x), std::array{RationalPolynomial{1, 1}},
                                      length)
            .size();
    };
    CHECK(calls("log2(smooth(x^4-1, 1000))", 10000) == 1);
    CHECK(calls("smooth(x-1, 9)*smooth(x, 9)*smooth(x+1, 9)", 10000) == 2);
    CHECK(calls("smooth(2^x-1, 9)+smooth(x, x)+smooth(5, 9)", 10000) == 0);
    CHECK(calls("smooth(x, 100000)", 10000) == 0);
}

TEST_CASE("a sieved scan finds what a plain one does") {
    const std::string condition =
        GENERATE("smooth(p^2-1, 200) > 2^64", "issmooth(p+1, 50)", "log2(smooth(p-1, 200)) >= 3/5*log2(p)",
                 "smooth(p-1, 99)*smooth(p+1, 199) > p*2^9", "smooth(p-1, 200) < 999");
    ScanRequest request{"2*k*x^4-1", {{"x", "3000:9000:2"}, {"k", "1,3"}}, {condition}};
    const std::vector<Integer> sieved = primes_of_scan(request);
    CAPTURE(condition);
    CHECK_FALSE(sieved.empty());
    request.conditions[0] += " or x < 0";  // which no sieve takes
    CHECK(sieved == primes_of_scan(request));
}

TEST_CASE("the best primes by the twist are the same, however few are asked for") {
    ScanRequest request{"2*x^4-1", {{"x", "10000:24000"}}};
    request.order = {"twist", 300};
    std::vector<Integer> all = primes_of_scan(request);
    REQUIRE(all.size() > 100);
    CHECK(std::ranges::is_sorted(all, std::greater(), [](const Integer& p) { return smooth_bits(p, 300); }));
    request.top = 7;
    all.resize(request.top);
    CHECK(primes_of_scan(request) == all);
}
