// The tests of kernel/box_tests.hpp, with the box across the lanes. They are always inlined, so that a copy
// that was compiled for AVX-512 is never the one that AVX2's kernels call.
#pragma once

#include <immintrin.h>

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {

struct Avx2BoxTests {
    [[gnu::always_inline]] static std::uint32_t small_products(std::uint64_t x, const Box& box) {
        static_assert(Box::most_groups == 8 && Box::group_size == 4);
        const __m256i u = eight_at(box.long_multipliers.data());
        const __m256i low = eight_of(x);
        const __m256i carried = _mm256_blend_epi32(_mm256_srli_epi64(_mm256_mul_epu32(low, u), 32),
                                                   _mm256_mul_epu32(low, _mm256_srli_epi64(u, 32)), 0xaa);
        const __m256i rounded = _mm256_add_epi32(_mm256_mullo_epi32(eight_of(x >> 32), u),
                                                 _mm256_add_epi32(carried, eight_of(3 + 0x8000'0000)));

        // Byte i of a group's lane is the answer for short multiplier i.
        __m256i small = _mm256_setzero_si256();
        for (unsigned i = 0; i < Box::group_size; ++i) {
            const __m256i product = _mm256_mullo_epi32(rounded, eight_of(box.short_multipliers[i]));
            small |= _mm256_cmpgt_epi32(eight_of(box.signed_bound), product) & eight_of(0x80U << 8 * i);
        }
        return _mm256_movemask_epi8(small);
    }

    [[gnu::always_inline]] static std::uint32_t gcd(std::uint32_t n, const Box& box) {
        static_assert(Box::most_powers == 16);
        __m256i factors = _mm256_mullo_epi32(dividing_primes(n, box, 0), dividing_primes(n, box, 8));
        factors = _mm256_mul_epu32(factors, _mm256_srli_epi64(factors, 32));
        const __m128i two =
            _mm_mul_epu32(_mm256_castsi256_si128(factors), _mm256_extracti128_si256(factors, 1));
        return _mm_cvtsi128_si32(_mm_mul_epu32(two, _mm_unpackhi_epi64(two, two)));
    }

private:
    [[gnu::always_inline]] static __m256i eight_of(std::uint32_t k) {
        return _mm256_set1_epi32(static_cast<int>(k));
    }
    [[gnu::always_inline]] static __m256i eight_at(const std::uint32_t* words) {
        return _mm256_load_si256(reinterpret_cast<const __m256i*>(words));
    }

    // For eight powers, the prime if the power divides n, else 1.
    [[gnu::always_inline]] static __m256i dividing_primes(std::uint32_t n, const Box& box, unsigned first) {
        const __m256i quotients = _mm256_mullo_epi32(eight_of(n), eight_at(&box.power_inverses[first]));
        const __m256i divides =
            _mm256_cmpeq_epi32(_mm256_min_epu32(quotients, eight_at(&box.power_limits[first])), quotients);
        return _mm256_add_epi32(divides & eight_at(&box.primes_less_one[first]), eight_of(1));
    }
};

}  // namespace isoforge::search
