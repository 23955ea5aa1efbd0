#include "host/toolkit/number/primes.hpp"

#include <algorithm>
#include <cmath>

namespace isoforge {

std::vector<std::uint32_t> primes_up_to(std::uint32_t bound) {
    if (bound < 2) return {};
    std::vector<std::uint32_t> primes{2};
    std::vector<std::uint8_t> is_composite(bound / 2 + 1);  // of the odd numbers
    for (std::uint64_t n = 3; n <= bound; n += 2) {
        if (is_composite[n / 2] != 0) continue;
        primes.push_back(static_cast<std::uint32_t>(n));
        for (std::uint64_t multiple = n * n; multiple <= bound; multiple += 2 * n)
            is_composite[multiple / 2] = 1;
    }
    return primes;
}

namespace {

// The odd primes of an interval, in groups whose product fits in a limb, so that one division serves a group.
class TrialDivisors {
public:
    TrialDivisors(std::uint32_t after, std::uint32_t bound) {
        for (const std::uint64_t prime : primes_up_to(bound)) {
            if (prime <= after) continue;
            std::uint64_t inverse = prime;  // right in 3 bits, and each step doubles them
            for (int step = 0; step < 5; ++step) inverse *= 2 - prime * inverse;
            const std::uint64_t most_quotient = UINT64_MAX / prime;
            if (groups_.empty() || groups_.back().product > most_quotient)
                groups_.push_back({1, divisors_.size()});
            groups_.back().product *= prime;
            divisors_.push_back({prime, inverse, most_quotient});
            groups_.back().end = divisors_.size();
        }
    }

    [[nodiscard]] std::uint32_t least_in(const Integer& n, std::uint32_t after, std::uint32_t bound) const {
        auto group = std::ranges::partition_point(
            groups_, [&](const Group& earlier) { return divisors_[earlier.end - 1].prime <= after; });
        for (; group != groups_.end() && divisors_[group->first].prime <= bound; ++group) {
            const std::uint64_t residue = mpz_fdiv_ui(n.get_mpz_t(), group->product);
            for (std::size_t i = group->first; i < group->end; ++i) {
                const auto& [prime, inverse, most_quotient] = divisors_[i];
                if (residue * inverse <= most_quotient && prime > after) return prime <= bound ? prime : 0;
            }
        }
        return 0;
    }

private:
    // Modulo 2^64, the inverse takes the multiples of a prime, and only those, to their quotients.
    struct Divisor {
        std::uint64_t prime, inverse, most_quotient;
    };
    struct Group {
        std::uint64_t product;
        std::size_t first, end = 0;
    };

    std::vector<Divisor> divisors_;
    std::vector<Group> groups_;
};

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

// Most runs never need the longer table, which takes milliseconds to make.
std::uint32_t next_small_factor(const Integer& n, std::uint32_t after, std::uint32_t bound) {
    if (after < 2 && bound >= 2 && mpz_even_p(n.get_mpz_t())) return 2;
    if (n.fits_ulong_p()) bound = static_cast<std::uint32_t>(std::min<double>(bound, std::sqrt(n.get_d())));
    static const TrialDivisors shorter(2, quick_division_bound);
    const std::uint32_t found = shorter.least_in(n, after, bound);
    if (found != 0 || bound <= quick_division_bound) return found;
    static const TrialDivisors longer(quick_division_bound, trial_division_bound);
    return longer.least_in(n, after, bound);
}

// A prime q costs a division and spares a test once in q, so it pays up to about the square of the length.
bool has_small_factor(const Integer& n) {
    const std::uint64_t bits = bit_length(n);
    return bits > 64 &&
           next_small_factor(n, 1, std::min<std::uint64_t>(bits * bits / 80, trial_division_bound)) != 0;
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
