#include "host/finder/moduli/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {
namespace {

using Primes = std::span<const std::uint64_t>;

// V_k mod n, for the sequence with this V_1. The sequences compose: V_(jk) is V_k of V_j.
Integer lucas(const Integer& first, const Integer& k, const Integer& n, const std::atomic<bool>& stop) {
    Integer low = 2;
    Integer high = first;
    Integer middle;
    const unsigned doublings = mpz_scan1(k.get_mpz_t(), 0);
    for (unsigned bit = bit_length(k); bit-- > doublings && !stop;) {
        middle = (low * high - first) % n;
        const bool is_set = mpz_tstbit(k.get_mpz_t(), bit) != 0;
        Integer& doubled = is_set ? high : low;
        doubled = (doubled * doubled - 2) % n;
        (is_set ? low : high).swap(middle);
    }
    for (unsigned i = 0; i < doublings && !stop; ++i) low = (low * low - 2) % n;
    return low;
}

Integer product(Primes primes) {
    Integer result = 1;
    for (const std::uint64_t prime : primes) result *= prime;
    return result;
}

enum class Order { full, too_low, not_a_divisor };

// `v` is V at (n + 1) over the product of these primes. Halving the list shares the ladders between them.
Order check_order(const Integer& v, Primes primes, const Integer& n, const std::atomic<bool>& stop) {
    if (primes.size() == 1) {
        if ((lucas(v, primes[0], n, stop) - 2) % n != 0) return Order::not_a_divisor;
        return gcd(v - 2, n) == 1 ? Order::full : Order::too_low;
    }
    const Primes left = primes.first(primes.size() / 2);
    const Primes right = primes.subspan(left.size());
    const Order order = check_order(lucas(v, product(right), n, stop), left, n, stop);
    return order == Order::full ? check_order(lucas(v, product(left), n, stop), right, n, stop) : order;
}

Order order_of(const Certificate& certificate, const std::atomic<bool>& stop = false) {
    const auto& [n, primes, parameter] = certificate;
    return check_order(lucas(parameter, (n + 1) / product(primes), n, stop), primes, n, stop);
}

bool is_enough(const Integer& factored, const Integer& n) { return (factored - 1) * (factored - 1) > n; }

}  // namespace

Proof prove(const Integer& n, const Factors& successor, const std::atomic<bool>& stop) {
    // The largest prime powers need the fewest conditions on P.
    std::vector<PrimePower> powers = successor.powers;
    std::ranges::sort(powers, std::greater(), [](PrimePower q) { return q.exponent * std::log2(q.prime); });
    Certificate certificate{n, {}, 0};
    Integer factored = 1;
    for (const auto [prime, exponent] : powers) {
        if (is_enough(factored, n)) break;
        factored *= power(prime, exponent);
        certificate.primes.push_back(prime);
    }
    if (!is_enough(factored, n)) return {Primality::probable, {}};
    std::ranges::sort(certificate.primes);

    // Modulo a prime, these symbols put a root of x^2 - Px + 1 in the group of order n + 1, and make it a
    // non-square there. A fair share of such roots generate the group.
    constexpr std::uint64_t patience = 100'000;
    for (std::uint64_t parameter = 3; parameter < patience; ++parameter) {
        if (mpz_ui_kronecker(parameter - 2, n.get_mpz_t()) != 1 ||
            mpz_ui_kronecker(parameter + 2, n.get_mpz_t()) != -1)
            continue;
        certificate.lucas_parameter = parameter;
        const Order order = order_of(certificate, stop);
        if (stop) break;
        if (order == Order::full) return {Primality::proved, std::move(certificate)};
        if (order == Order::not_a_divisor) return {Primality::composite, {}};
    }
    return {Primality::probable, {}};
}

std::optional<std::string> find_flaw(const Certificate& certificate) {
    const Integer& n = certificate.n;
    if (n < 3 || n % 2 == 0) return "the number is not odd and above 1";
    Integer rest = n + 1;
    for (const std::uint64_t prime : certificate.primes) {
        if (!is_probable_prime(prime)) return fmt::format("{} is not prime", prime);
        if (remove_factor(rest, prime) == 0)
            return fmt::format("{} is repeated, or does not divide p + 1", prime);
    }
    if (!is_enough((n + 1) / rest, n)) return "its primes make up too little of p + 1";
    if (order_of(certificate) != Order::full) return "its Lucas sequence does not have the order claimed";
    return std::nullopt;
}

}  // namespace isoforge::moduli
