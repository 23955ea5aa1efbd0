#include "host/library/chain/factors.hpp"

namespace isoforge::core {
namespace {

// The primes come a block at a time, since most degrees are done long before the bound.
constexpr std::uint32_t sieve_block = 1 << 15;
static_assert(sieve_block * sieve_block >= ISOFORGE_MAX_DEGREE, "the first block sieves all the others");

// The primes from `first` in one block. After the first block, `sieving` are its primes.
std::vector<std::uint32_t> primes_from(std::uint32_t first, std::span<const std::uint32_t> sieving) {
    std::vector<std::uint8_t> is_composite(sieve_block);
    const auto cross_out = [&](std::uint32_t prime) {
        const std::uint32_t multiple = std::max(prime, (first + prime - 1) / prime) * prime;
        for (std::uint32_t at = multiple - first; at < sieve_block; at += prime) is_composite[at] = 1;
    };
    for (const std::uint32_t prime : sieving) {
        if (prime * prime < first + sieve_block) cross_out(prime);
    }
    std::vector<std::uint32_t> primes;
    for (std::uint32_t n = std::max(first, 2U); n < first + sieve_block; ++n) {
        if (is_composite[n - first] != 0) continue;
        primes.push_back(n);
        if (first == 0) cross_out(n);
    }
    return primes;
}

// Those of the odd primes that divide n. It takes n / 2^(64 k) modulo two primes at once, which needs no
// division, and the moduli do not wait for each other. So a long number is refused in well under a second.
std::vector<std::uint32_t> divisors_among(std::span<const std::uint32_t> primes, std::span<const Limb> n) {
    struct Pair {
        Limb modulus = 1;
        Limb inverse = 0;
        Limb carry = 0;
    };
    std::vector<Pair> pairs((primes.size() + 1) / 2);
    for (std::size_t i = 0; i < primes.size(); ++i) pairs[i / 2].modulus *= primes[i];
    for (Pair& pair : pairs) pair.inverse = invert_limb(pair.modulus);
    for (const Limb limb : n) {
        for (auto& [modulus, inverse, carry] : pairs) {
            const Limb quotient = (limb - carry) * inverse;
            carry = static_cast<Limb>(DoubleLimb{quotient} * modulus >> 64) + (limb < carry ? 1 : 0);
        }
    }
    std::vector<std::uint32_t> divisors;
    for (std::size_t i = 0; i < primes.size(); ++i) {
        if (pairs[i / 2].carry % primes[i] == 0) divisors.push_back(primes[i]);
    }
    return divisors;
}

}  // namespace

Factorisation factor_vartime(std::span<const Limb> n, std::uint32_t bound) {
    std::vector<Limb> rest(n.begin(), n.begin() + limbs_for_bits(bit_length_vartime(n)));
    std::vector<Limb> quotient(rest.size());
    std::vector<PrimePower> factors;
    // Returns whether what is left is 1 or a prime.
    const auto take_out = [&](std::uint32_t divisor) {
        if (rest.size() == 1 && rest[0] < Limb{divisor} * divisor) return true;
        std::uint32_t exponent = 0;
        for (; remainder_vartime(rest, divisor, quotient.data()) == 0; ++exponent) {
            rest.assign(quotient.begin(), quotient.begin() + rest.size());
            if (rest.back() == 0) rest.pop_back();
        }
        if (exponent > 0) factors.push_back({divisor, exponent});
        return false;
    };
    const auto finish = [&]() -> Factorisation {
        if (rest[0] > 1 && rest[0] <= bound) factors.push_back({static_cast<std::uint32_t>(rest[0]), 1});
        return {factors, rest[0] <= bound};
    };

    // Most degrees end here, in less time than a sieve takes.
    constexpr std::uint32_t unsieved = 128;
    for (std::uint32_t divisor = 2; divisor <= std::min(bound, unsieved); ++divisor) {
        if (take_out(divisor)) return finish();
    }
    const std::vector<std::uint32_t> sieving = primes_from(0, {});
    for (std::uint32_t first = 0; first <= bound; first += sieve_block) {
        std::vector<std::uint32_t> primes = first == 0 ? sieving : primes_from(first, sieving);
        if (first > 0 && rest.size() > 1) primes = divisors_among(primes, rest);
        for (const std::uint32_t prime : primes) {
            if (prime > bound) break;
            if (take_out(prime)) return finish();
        }
    }
    return {factors, rest == std::vector<Limb>{1}};
}

}  // namespace isoforge::core
