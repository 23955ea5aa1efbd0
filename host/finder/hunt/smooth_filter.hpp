// Tells in one look whether an odd number may be smooth: a Bloom filter with two bits of one word for each.
// It passes one in forty of the others, but a whole bitmap would be 30 times as large, and leave the cache.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::hunt {

struct SmoothFilter {
    // The words of a filter of the odd numbers below `end` that have no primes but these.
    static std::vector<std::uint32_t> build(std::span<const std::uint32_t> primes, std::uint32_t end);
    static SmoothFilter over(std::span<const std::uint32_t> built);

    const std::uint32_t* words = nullptr;
    unsigned shift = 0;  // leaves an index of a 32-bit hash

    // 1 where q is odd and may be smooth, and 0 elsewhere.
    template <class Lanes>
    ISOFORGE_KERNEL typename Lanes::Word passes(typename Lanes::Word q) const {
        const typename Lanes::Word word = Lanes::look_up(words, q * hash_factor >> shift);
        return word >> (q >> 1 & 31) & word >> (q >> 6 & 31) & q & 1;
    }

private:
    static constexpr std::uint32_t hash_factor = 0x9e37'79b1;
};

}  // namespace isoforge::hunt
