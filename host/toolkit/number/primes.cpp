#include "host/toolkit/number/primes.hpp"

#include <algorithm>

namespace isoforge {

std::vector<std::uint32_t> primes_up_to(std::uint32_t bound) {
    std::vector<std::uint32_t> primes;
    std::vector<bool> composite(std::size_t{bound} + 1);
    for (std::uint64_t n = 2; n <= bound; ++n) {
        if (composite[n]) continue;
        primes.push_back(static_cast<std::uint32_t>(n));
        for (std::uint64_t multiple = n * n; multiple <= bound; multiple += n) composite[multiple] = true;
    }
    return primes;
}

namespace {

std::vector<PrimeGroup> group_primes(std::uint32_t bound) {
    std::vector<PrimeGroup> groups(1);
    for (const std::uint32_t prime : primes_up_to(bound)) {
        if (groups.back().product > UINT64_MAX / prime) groups.emplace_back();
        groups.back().product *= prime;
        groups.back().primes.push_back(prime);
    }
    return groups;
}

}  // namespace

// A prime q costs a division and spares a test once in q, so it pays up to about the square of the length.
bool has_small_factor(const Integer& n) {
    const std::uint64_t bits = bit_length(n);
    if (bits <= 64) return false;
    for (const auto& [product, primes] : small_prime_groups()) {
        if (primes.front() > bits * bits / 80) break;
        const std::uint64_t residue = mpz_fdiv_ui(n.get_mpz_t(), product);
        if (std::ranges::any_of(primes, [residue](std::uint32_t prime) { return residue % prime == 0; }))
            return true;
    }
    return false;
}

std::span<const PrimeGroup> small_prime_groups() {
    static const std::vector<PrimeGroup> groups = group_primes(trial_division_bound);
    return groups;
}

bool is_probable_prime(const Integer& n) {
    constexpr int baillie_psw_alone = 24;  // GMP adds a Miller-Rabin round for each one above this
    return n > 1 && !has_small_factor(n) && mpz_probab_prime_p(n.get_mpz_t(), baillie_psw_alone) != 0;
}

}  // namespace isoforge
