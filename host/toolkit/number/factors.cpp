#include "host/toolkit/number/factors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace isoforge {
namespace {

// The least number of which n > 1 is a power.
Integer least_root(Integer n) {
    Integer root;
    for (unsigned exponent = 2; mpz_perfect_power_p(n.get_mpz_t()) != 0; n = root) {
        while (mpz_root(root.get_mpz_t(), n.get_mpz_t(), exponent) == 0) ++exponent;
    }
    return n;
}

// A proper divisor of a composite that is no prime power, by Pollard's rho: about 2^16 steps at the most.
std::uint64_t rho_divisor(std::uint64_t n) {
    __extension__ using Wide = unsigned __int128;
    for (std::uint64_t increment = 1;; ++increment) {
        const auto next = [=](std::uint64_t x) {
            return static_cast<std::uint64_t>((Wide{x} * x + increment) % n);
        };
        std::uint64_t slow = 2;
        std::uint64_t fast = 2;
        std::uint64_t divisor = 1;
        while (divisor == 1) {
            std::uint64_t product = 1;
            for (int i = 0; i < 32; ++i) {  // steps that share a gcd
                slow = next(slow);
                fast = next(next(fast));
                product = Wide{product} * (std::max(slow, fast) - std::min(slow, fast)) % n;
            }
            divisor = std::gcd(product, n);
        }
        if (divisor != n) return divisor;
    }
}

void divide_by(Factors& factors, std::uint64_t prime) {
    if (const unsigned exponent = remove_factor(factors.rest, prime))
        factors.powers.push_back({prime, exponent});
}

// It may leave a rest that is itself a small prime.
void divide_by_small_primes(Factors& factors, std::uint32_t bound) {
    for (std::uint32_t prime = 1; (prime = next_small_factor(factors.rest, prime, bound)) != 0;)
        divide_by(factors, prime);
}

// `part` divides what trial division has left.
void divide_by_primes_of(Factors& factors, const Integer& part, Factoring effort) {
    if (part == 1) return;
    const Integer root = least_root(part);
    if (!root.fits_ulong_p()) return;
    if (is_probable_prime(root)) return divide_by(factors, root.get_ui());
    if (effort == Factoring::quick) return;
    const std::uint64_t divisor = rho_divisor(root.get_ui());
    divide_by_primes_of(factors, divisor, effort);
    divide_by_primes_of(factors, root / divisor, effort);
}

std::string term_of(FactorPower power) {
    return power.exponent == 1 ? std::to_string(power.prime)
                               : fmt::format("{}^{}", power.prime, power.exponent);
}

}  // namespace

Factors Factors::of(std::span<const std::uint32_t> primes, std::span<const std::uint16_t> exponents) {
    Factors factors;
    for (std::size_t j = 0; j < primes.size(); ++j) {
        if (exponents[j] > 0) factors.powers.push_back({primes[j], exponents[j]});
    }
    return factors;
}

Integer Factors::value() const { return rest * factored_part(); }

Integer Factors::factored_part() const {
    Integer n = 1;
    for (const auto [prime, exponent] : powers) n *= power(prime, exponent);
    return n;
}

std::string Factors::to_string() const {
    std::vector<std::string> terms(powers.size());
    std::ranges::transform(powers, terms.begin(), term_of);
    if (!complete() || terms.empty()) terms.push_back(rest.get_str());
    return fmt::format("{}", fmt::join(terms, "*"));
}

std::string Factors::to_short_string() const {
    // A primorial spares the primes that occur once, and costs a division for each that is absent.
    constexpr int worth_sparing = 16;
    if (powers.size() <= worth_sparing) return to_string();
    static const std::vector<std::uint32_t> primes = primes_up_to(1 << 15);
    const auto exponent_of = [&](std::uint64_t prime) {
        const auto found = std::ranges::lower_bound(powers, prime, {}, &FactorPower::prime);
        return found != powers.end() && found->prime == prime ? found->exponent : 0;
    };
    std::uint32_t top = 0;
    int spared = 0;
    int most_spared = worth_sparing;
    for (const std::uint32_t prime : primes) {
        const unsigned exponent = exponent_of(prime);
        spared += exponent == 0 ? -1 : exponent == 1 ? 1 : 0;
        if (spared <= most_spared) continue;
        most_spared = spared;
        top = prime;
    }
    if (top == 0) return to_string();

    std::string text = exponent_of(2) > 1 ? term_of({2, exponent_of(2) - 1}) + "*" : "";
    text += fmt::format("primorial({})", top);
    for (const std::uint32_t prime : primes) {
        if (prime < top && exponent_of(prime) == 0) text += fmt::format("/{}", prime);
    }
    for (auto [prime, exponent] : powers) {
        exponent -= prime <= top ? 1 : 0;
        if (prime > 2 && exponent > 0) text += fmt::format("*{}", term_of({prime, exponent}));
    }
    return complete() ? text : text + "*" + rest.get_str();
}

unsigned remove_factor(Integer& n, std::uint64_t prime) {
    if (mpz_divisible_ui_p(n.get_mpz_t(), prime) == 0) return 0;
    return mpz_remove(n.get_mpz_t(), n.get_mpz_t(), Integer(prime).get_mpz_t());
}

Factors factor(Integer n, std::span<const Integer> hints, Factoring effort) {
    const std::uint32_t bound = effort == Factoring::quick ? quick_division_bound : trial_division_bound;
    Factors factors{{}, std::move(n)};
    // Large primes go first, so that trial division can end early.
    for (const Integer& hint : hints) {
        if (hint > bound && hint.fits_ulong_p() && factors.rest % hint == 0 && is_probable_prime(hint))
            divide_by(factors, hint.get_ui());
    }
    divide_by_small_primes(factors, bound);
    for (const Integer& hint : hints) {
        if (hint > bound && !factors.complete())
            divide_by_primes_of(factors, gcd(hint, factors.rest), effort);
    }
    divide_by_primes_of(factors, Integer(factors.rest), effort);
    std::ranges::sort(factors.powers, {}, &FactorPower::prime);
    return factors;
}

Factors factor_up_to(Integer n, std::uint32_t bound) {
    Factors factors{{}, std::move(n)};
    divide_by_small_primes(factors, bound);
    if (factors.rest > 1 && factors.rest <= bound) divide_by(factors, factors.rest.get_ui());
    return factors;
}

}  // namespace isoforge
