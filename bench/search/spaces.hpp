#pragma once

#include "host/finder/search/space.hpp"

namespace isoforge::bench {

// A space of the paper's Table 1.
inline search::Space wide_space(std::uint32_t smooth, unsigned word_bits = 32) {
    return search::make_space(search::odd_primes_up_to(smooth), 353, 479, word_bits);
}

// What users ask for: many primes, a narrow range and a required factor.
inline search::Space narrow_space(std::uint32_t smooth, unsigned threes) {
    return search::make_space(search::odd_primes_up_to(smooth), 374, 382, 32, power(3, threes));
}

}  // namespace isoforge::bench
