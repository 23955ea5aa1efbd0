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

// GMP's own test and power cannot be stopped, but up to here they take a fraction of a second.
constexpr unsigned short_bits = 8192;

// Miller-Rabin to the base 2, for an odd n > 1.
bool passes_strong_test(const Integer& n, const std::atomic<bool>& stop) {
    const Integer minus_one = n - 1;
    const unsigned squarings = mpz_scan1(minus_one.get_mpz_t(), 0);
    Integer x = power_mod(2, minus_one >> squarings, n, stop);
    if (x == 1) return true;
    for (unsigned i = 1; i < squarings && x != minus_one && !stop; ++i) x = x * x % n;
    return x == minus_one;
}

// The almost extra strong Lucas test, with the least V_1 that puts its roots outside the field.
bool passes_lucas_test(const Integer& n, const std::atomic<bool>& stop) {
    if (mpz_perfect_square_p(n.get_mpz_t()) != 0) return false;  // there would be none
    std::uint64_t first = 3;
    while (mpz_ui_kronecker(first * first - 4, n.get_mpz_t()) != -1) ++first;
    const unsigned doublings = mpz_scan0(n.get_mpz_t(), 0);
    Integer v = lucas(first, (n + 1) >> doublings, n, stop);
    if ((v - 2) % n == 0 || (v + 2) % n == 0) return true;
    for (unsigned i = 1; i < doublings && !stop; ++i, v = (v * v - 2) % n) {
        if (v == 0) return true;
    }
    return false;
}

}  // namespace

std::span<const PrimeGroup> small_prime_groups() {
    static const std::vector<PrimeGroup> groups = group_primes(trial_division_bound);
    return groups;
}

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

bool is_probable_prime(const Integer& n) {
    constexpr int baillie_psw_alone = 24;  // GMP adds a Miller-Rabin round for each one above this
    return n > 1 && !has_small_factor(n) && mpz_probab_prime_p(n.get_mpz_t(), baillie_psw_alone) != 0;
}

bool is_probable_prime(const Integer& n, const std::atomic<bool>& stop) {
    if (bit_length(n) <= short_bits) return is_probable_prime(n);
    return n > 0 && !has_small_factor(n) && passes_strong_test(n, stop) && passes_lucas_test(n, stop) &&
           !stop;
}

Integer power_mod(const Integer& base, const Integer& exponent, const Integer& n,
                  const std::atomic<bool>& stop) {
    Integer result = 1;
    if (bit_length(n) <= short_bits) {
        mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), n.get_mpz_t());
        return result;
    }
    for (unsigned bit = bit_length(exponent); bit-- > 0 && !stop;) {
        result *= result;
        if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) result *= base;
        result %= n;
    }
    return result;
}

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

}  // namespace isoforge
