#include "host/finder/search/space.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/toolkit/number/factors.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::search {
namespace {

void check_primes(const std::vector<std::uint32_t>& primes) {
    if (primes.empty() || primes.size() > Space::most_primes) {
        throw InputError("a space takes 1 to {} primes, not {}", Space::most_primes, primes.size());
    }
    for (const std::uint32_t prime : primes) {
        if (prime % 2 == 0) throw InputError("{} is even; m is odd, so give odd primes only", prime);
        if (!is_probable_prime(prime)) throw InputError("{} is not prime; give odd primes only", prime);
    }
}

void check_lengths(unsigned min_bits, unsigned max_bits, unsigned word_bits) {
    if (min_bits > max_bits) {
        throw InputError("the range {0}:{1} is reversed; write {1}:{0}", min_bits, max_bits);
    }
    if (min_bits < 1 || max_bits > Space::most_bits) {
        throw InputError("the range {}:{} is outside the lengths 1:{}", min_bits, max_bits, Space::most_bits);
    }
    if (word_bits != 8 && word_bits != 16 && word_bits != 32 && word_bits != 64) {
        throw InputError("a word has 8, 16, 32 or 64 bits, not {}", word_bits);
    }
}

Exponents required_exponents(const Space& space, const Integer& multiple_of) {
    if (multiple_of < 1) throw InputError("the required factor {} is not positive", multiple_of.get_str());
    if (bit_length(multiple_of) > space.max_bits) {
        throw InputError("the required factor has {} bits, but m has at most {}; widen the range",
                         bit_length(multiple_of), space.max_bits);
    }
    Exponents exponents;
    Integer rest = multiple_of;
    for (const std::uint32_t prime : space.primes) exponents.push_back(remove_factor(rest, prime));
    if (rest != 1) {
        throw InputError("the required factor is outside the space: none of its primes divides {}",
                         excerpt(factor(rest).to_string()));
    }
    return exponents;
}

}  // namespace

Integer Space::value(std::span<const std::uint16_t> exponents) const {
    Integer m = 1;
    Integer factor;
    for (std::size_t j = 0; j < primes.size(); ++j) {
        if (exponents[j] == 0) continue;
        mpz_ui_pow_ui(factor.get_mpz_t(), primes[j], exponents[j]);
        m *= factor;
    }
    return m;
}

std::string Space::description() const {
    const std::uint32_t bound = primes.back();
    const bool smooth = bound < 8 * most_primes && primes_up_to(bound).size() == primes.size() + 1;
    const std::string factor = Factors::of(primes, required).to_string();
    return fmt::format(
        "{} {}, of {} to {} bits",
        smooth ? fmt::format("{}-smooth", bound) : fmt::format("{{{}}}-smooth", fmt::join(primes, ",")),
        factor == "1" ? "odd numbers" : "multiples of " + factor, min_bits, max_bits);
}

Space make_space(std::vector<std::uint32_t> primes, unsigned min_bits, unsigned max_bits, unsigned word_bits,
                 const Integer& multiple_of) {
    std::ranges::sort(primes);
    primes.erase(std::unique(primes.begin(), primes.end()), primes.end());
    check_primes(primes);
    check_lengths(min_bits, max_bits, word_bits);
    Space space{std::move(primes), min_bits, max_bits, word_bits, {}};
    space.required = required_exponents(space, multiple_of);
    return space;
}

std::vector<std::uint32_t> odd_primes_up_to(std::uint32_t bound) {
    constexpr std::uint32_t enough = 8 * Space::most_primes;
    std::vector<std::uint32_t> primes = primes_up_to(enough);
    const std::uint32_t limit = primes[Space::most_primes + 1] - 1;
    if (bound < 3 || bound > limit)
        throw InputError("the smoothness bound {} is not from 3 to {}", bound, limit);
    std::erase_if(primes, [bound](std::uint32_t prime) { return prime == 2 || prime > bound; });
    return primes;
}

std::vector<unsigned> zero_words(const Integer& m, unsigned word_bits) {
    const auto limbs = limbs_of(m);
    const unsigned bits = bit_length(m);
    const std::uint64_t mask = UINT64_MAX >> (64 - word_bits);
    std::vector<unsigned> positions;
    for (unsigned bit = 0; bit < bits; bit += word_bits) {
        if (((limbs[bit / 64] >> (bit % 64)) & mask) == 0) positions.push_back(bit / word_bits);
    }
    return positions;
}

}  // namespace isoforge::search
