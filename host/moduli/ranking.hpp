#pragma once

#include <functional>
#include <optional>

#include "host/moduli/shape.hpp"

namespace isoforge::moduli {

struct Range {
    unsigned least, most;
};

// The requirements of section 5.3 of Bos and Friedberger.
struct Filters {
    static constexpr unsigned balance = 10;  // how far x may be from the length of m, by default

    unsigned word_bits = default_word_bits;
    std::optional<Range> two_power;  // x
    bool aligned = false;            // x is a multiple of the word size
    unsigned spare_bits = 0;         // at least so many in the top word of p
};

// The values of m, which need not all be in memory in this form. `at` is called from several threads.
struct OddParts {
    std::size_t size;
    std::function<Factors(std::size_t)> at;
};

// The `top` best primes 2^x * m - 1 that pass the filters, each once and best first. It tests a candidate for
// primality only if that could rank among them. Numbers of over 16,384 bits are left out.
std::vector<Shape> best_moduli(const OddParts& odd_parts, const Filters& filters, std::size_t top,
                               unsigned threads);

}  // namespace isoforge::moduli
