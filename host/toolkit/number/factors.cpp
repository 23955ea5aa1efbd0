#include "host/toolkit/number/factors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/toolkit/number/primes.hpp"

namespace isoforge {

Factors Factors::of(std::span<const std::uint32_t> primes, std::span<const std::uint16_t> exponents) {
    Factors factors;
    for (std::size_t j = 0; j < primes.size(); ++j) {
        if (exponents[j] > 0) factors.powers.push_back({primes[j], exponents[j]});
    }
    return factors;
}

Integer Factors::value() const {
    Integer n = rest;
    for (const auto [prime, exponent] : powers) n *= power(prime, exponent);
    return n;
}

std::string Factors::to_string() const {
    std::vector<std::string> terms;
    terms.reserve(powers.size() + 1);
    for (const auto [prime, exponent] : powers) {
        terms.push_back(exponent == 1 ? std::to_string(prime) : fmt::format("{}^{}", prime, exponent));
    }
    if (!complete() || terms.empty()) terms.push_back(rest.get_str());
    return fmt::format("{}", fmt::join(terms, "*"));
}

unsigned remove_factor(Integer& n, std::uint64_t prime) {
    if (mpz_divisible_ui_p(n.get_mpz_t(), prime) == 0) return 0;
    return mpz_remove(n.get_mpz_t(), n.get_mpz_t(), Integer(prime).get_mpz_t());
}

Factors factor(Integer n, std::span<const std::uint64_t> hints, std::uint32_t bound) {
    static const std::vector<std::uint32_t> small_primes = primes_up_to(trial_division_bound);
    Factors factors;
    const auto divide_by = [&](std::uint64_t prime) {
        if (const unsigned exponent = remove_factor(n, prime)) factors.powers.push_back({prime, exponent});
    };
    for (const std::uint64_t hint : hints) {
        if (hint > bound && is_probable_prime(hint)) divide_by(hint);
    }
    for (const std::uint64_t prime : small_primes) {
        if (prime > bound || n < prime * prime) break;
        divide_by(prime);
    }
    if (n.fits_ulong_p() && is_probable_prime(n)) divide_by(n.get_ui());
    std::ranges::sort(factors.powers, {}, &PrimePower::prime);
    factors.rest = std::move(n);
    return factors;
}

}  // namespace isoforge
