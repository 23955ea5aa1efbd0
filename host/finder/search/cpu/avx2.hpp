// AVX2 arithmetic for CpuLanes. Include it only from files that are compiled with -mavx2.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace isoforge::search {

struct Avx2 {
    // Two registers a word: they share the control flow and hide the latency of a carry.
    static constexpr unsigned count = 16;
    struct Word {
        __m256i first, second;
    };
    using Mask = Word;

    // In the low halves of 64-bit lanes, where VPMULUDQ works.
    struct Carry {
        struct Half {
            __m256i even, odd;
        } first, second;
    };

    template <class Function, class... Words>
    static Word each(Function function, Words... words) {
        return {function(words.first...), function(words.second...)};
    }

    static __m256i all(std::uint32_t k) { return _mm256_set1_epi32(static_cast<int>(k)); }

    static Word load(const std::uint32_t* row) {
        const auto* vectors = reinterpret_cast<const __m256i*>(row);
        return {_mm256_loadu_si256(vectors), _mm256_loadu_si256(vectors + 1)};
    }
    static void store(std::uint32_t* row, Word x) {
        auto* vectors = reinterpret_cast<__m256i*>(row);
        _mm256_storeu_si256(vectors, x.first);
        _mm256_storeu_si256(vectors + 1, x.second);
    }

    // The + of __m256i is signed, and these sums use the top bit.
    static __m256i mul_add(__m256i x, __m256i k, Carry::Half& carry) {
        const __m256i even = _mm256_add_epi64(_mm256_mul_epu32(x, k), carry.even);
        const __m256i odd = _mm256_add_epi64(_mm256_mul_epu32(_mm256_shuffle_epi32(x, 0xf5), k), carry.odd);
        carry = {_mm256_srli_epi64(even, 32), _mm256_srli_epi64(odd, 32)};
        return _mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, 0xa0), 0xaa);
    }
    static Word mul_add(Word x, std::uint32_t k, Carry& carry) {
        return {mul_add(x.first, all(k), carry.first), mul_add(x.second, all(k), carry.second)};
    }
    static Word mul_add(Word x, std::uint32_t k, Word y, Carry& carry) {
        const auto add = [](Carry::Half& half, __m256i addend) {
            half.even += _mm256_blend_epi32(addend, _mm256_setzero_si256(), 0xaa);
            half.odd += _mm256_srli_epi64(addend, 32);
        };
        add(carry.first, y.first);
        add(carry.second, y.second);
        return mul_add(x, k, carry);
    }

    static Word high_of_sum(Word x, std::uint32_t k, Word y, std::uint32_t l) {
        return each(
            [&](auto u, auto v) {
                const auto sum = [&](__m256i a, __m256i b) {
                    return _mm256_add_epi64(_mm256_mul_epu32(a, all(k)), _mm256_mul_epu32(b, all(l)));
                };
                const __m256i odd = sum(_mm256_srli_epi64(u, 32), _mm256_srli_epi64(v, 32));
                return _mm256_blend_epi32(_mm256_shuffle_epi32(sum(u, v), 0xf5), odd, 0xaa);
            },
            x, y);
    }
    static Word plus(Word x, Word y) {
        return each([](auto u, auto v) { return _mm256_add_epi32(u, v); }, x, y);
    }
    static Word plus(Word x, std::uint32_t k) {
        return each([k](auto v) { return _mm256_add_epi32(v, all(k)); }, x);
    }
    static Word times(Word x, std::uint32_t k) {
        return each([k](auto v) { return _mm256_mullo_epi32(v, all(k)); }, x);
    }
    static Word shift_in(Word high, Word low, unsigned bits) {
        return each(
            [bits](auto h, auto l) {
                return _mm256_sllv_epi32(h, all(bits)) | _mm256_srlv_epi32(l, all(32 - bits));
            },
            high, low);
    }
    static Word min(Word x, Word y) {
        return each([](auto u, auto v) { return _mm256_min_epi32(u, v); }, x, y);
    }

    static Mask less(Word x, std::int32_t k) {
        return each([k](auto v) { return _mm256_cmpgt_epi32(all(k), v); }, x);
    }
    static Mask either(Mask a, Mask b) { return {a.first | b.first, a.second | b.second}; }
    static Word mark(Word marks, Mask mask) {
        return each([](auto v, auto m) { return _mm256_sub_epi32(_mm256_add_epi32(v, v), m); }, marks, mask);
    }

    static unsigned nonzero_lanes(Word x) {
        const auto zeros = [](__m256i v) {
            return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(v, _mm256_setzero_si256())));
        };
        return (zeros(x.first) | zeros(x.second) << 8) ^ 0xffff;
    }
};

}  // namespace isoforge::search
