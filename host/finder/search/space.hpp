#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge::search {

// A number of a space, as one exponent for each of its primes.
using Exponents = std::vector<std::uint16_t>;

// The products m of `primes` that have min_bits to max_bits bits and at least the `required` exponents.
// A hit is such an m with a zero word.
struct Space {
    static constexpr std::size_t most_primes = 256;
    static constexpr std::uint32_t largest_prime = UINT32_MAX;
    static constexpr unsigned most_bits = 4096;

    std::vector<std::uint32_t> primes;  // odd, ascending
    unsigned min_bits = 0;
    unsigned max_bits = 0;
    unsigned word_bits = 0;
    Exponents required;

    bool operator==(const Space&) const = default;

    Integer value(std::span<const std::uint16_t> exponents) const;
    bool has_length(const Integer& m) const { return bit_length(m) >= min_bits && bit_length(m) <= max_bits; }

    // For people: "43-smooth multiples of 3^154, of 374 to 382 bits".
    std::string description() const;
};

// Throws InputError, naming the value that is wrong. The primes may come in any order.
Space make_space(std::vector<std::uint32_t> primes, unsigned min_bits, unsigned max_bits, unsigned word_bits,
                 const Integer& multiple_of = 1);

// The odd primes up to `bound`. Throws InputError if there is none, or more than a space may have.
std::vector<std::uint32_t> odd_primes_up_to(std::uint32_t bound);

// The positions of the zero words of m, counted from the lowest word.
std::vector<unsigned> zero_words(const Integer& m, unsigned word_bits);

}  // namespace isoforge::search
