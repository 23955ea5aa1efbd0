#include "host/finder/moduli/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {
namespace {

using Primes = std::span<const std::uint64_t>;

Integer product(Primes primes) {
    Integer result = 1;
    for (const std::uint64_t prime : primes) result *= prime;
    return result;
}

Integer neighbour_of(const Integer& n, Neighbour neighbour) {
    return n + (neighbour == Neighbour::successor ? 1 : -1);
}

bool is_enough(const Integer& factored, const Integer& n, Neighbour neighbour) {
    const Integer least_factor = factored + (neighbour == Neighbour::successor ? -1 : 1);
    return least_factor * least_factor > n;
}

enum class WitnessOrder { full, too_low, not_a_divisor };

// In the group that has as many elements as the neighbour, if n is prime.
Integer raised(const Integer& element, const Integer& k, const Certificate& certificate,
               const std::atomic<bool>& stop) {
    if (certificate.neighbour == Neighbour::successor) return lucas(element, k, certificate.n, stop);
    return power_mod(element, k, certificate.n, stop);
}

// `element` is the witness, raised to the neighbour over the product of these primes. Halving the list shares
// the ladders between them.
WitnessOrder check_order(const Integer& element, Primes primes, const Certificate& certificate,
                         const std::atomic<bool>& stop) {
    if (primes.size() == 1) {
        const int identity = certificate.neighbour == Neighbour::successor ? 2 : 1;
        if ((raised(element, primes[0], certificate, stop) - identity) % certificate.n != 0)
            return WitnessOrder::not_a_divisor;
        return gcd(element - identity, certificate.n) == 1 ? WitnessOrder::full : WitnessOrder::too_low;
    }
    const auto check_half = [&](Primes half, Primes other) {
        return check_order(raised(element, product(other), certificate, stop), half, certificate, stop);
    };
    const Primes left = primes.first(primes.size() / 2);
    const Primes right = primes.subspan(left.size());
    const WitnessOrder order = check_half(left, right);
    return order == WitnessOrder::full ? check_half(right, left) : order;
}

WitnessOrder order_of(const Certificate& certificate, const std::atomic<bool>& stop = false) {
    const auto& [n, primes, witness, neighbour] = certificate;
    const Integer cofactor = neighbour_of(n, neighbour) / product(primes);
    return check_order(raised(witness, cofactor, certificate, stop), primes, certificate, stop);
}

// Modulo a prime, these symbols make the witness a non-square of the right group: for a Lucas sequence, that
// is a root of x^2 - Px + 1. A fair share of the non-squares generate the group.
bool is_promising(std::uint64_t witness, const Integer& n, Neighbour neighbour) {
    const auto symbol = [&](std::uint64_t a) { return mpz_ui_kronecker(a, n.get_mpz_t()); };
    if (neighbour == Neighbour::predecessor) return symbol(witness) == -1;
    return symbol(witness - 2) == 1 && symbol(witness + 2) == -1;
}

}  // namespace

bool suffices(const Integer& n, const Factors& known, Neighbour neighbour) {
    return !known.powers.empty() && is_enough(neighbour_of(n, neighbour) / known.rest, n, neighbour);
}

Proof prove(const Integer& n, const Factors& known, const std::atomic<bool>& stop, Neighbour neighbour) {
    if (!suffices(n, known, neighbour)) return {Primality::probable, {}};

    // The largest prime powers need the fewest conditions on the witness.
    std::vector<FactorPower> powers = known.powers;
    std::ranges::sort(powers, std::greater(), [](FactorPower q) { return q.exponent * std::log2(q.prime); });
    Certificate certificate{n, {}, 0, neighbour};
    Integer factored = 1;
    for (const auto [prime, exponent] : powers) {
        factored *= power(prime, exponent);
        certificate.primes.push_back(prime);
        if (is_enough(factored, n, neighbour)) break;
    }
    std::ranges::sort(certificate.primes);

    constexpr std::uint64_t patience = 100'000;
    for (certificate.witness = 2; certificate.witness < patience; ++certificate.witness) {
        if (!is_promising(certificate.witness, n, neighbour)) continue;
        const WitnessOrder order = order_of(certificate, stop);
        if (stop) break;
        if (order == WitnessOrder::full) return {Primality::proved, std::move(certificate)};
        if (order == WitnessOrder::not_a_divisor) return {Primality::composite, {}};
    }
    return {Primality::probable, {}};
}

std::optional<std::string> find_flaw(const Certificate& certificate) {
    const auto& [n, primes, witness, neighbour] = certificate;
    if (n < 3 || n % 2 == 0) return "the number is not odd and above 1";
    const bool is_lucas = neighbour == Neighbour::successor;
    const char* const name = is_lucas ? "p + 1" : "p - 1";
    Integer rest = neighbour_of(n, neighbour);
    for (const std::uint64_t prime : primes) {
        if (!is_probable_prime(prime)) return fmt::format("{} is not prime", prime);
        if (remove_factor(rest, prime) == 0)
            return fmt::format("{} is repeated, or does not divide {}", prime, name);
    }
    if (primes.empty() || !is_enough(neighbour_of(n, neighbour) / rest, n, neighbour))
        return fmt::format("its primes make up too little of {}", name);
    if (order_of(certificate) != WitnessOrder::full)
        return fmt::format("its {} does not have the order claimed", is_lucas ? "Lucas sequence" : "base");
    return std::nullopt;
}

}  // namespace isoforge::moduli
