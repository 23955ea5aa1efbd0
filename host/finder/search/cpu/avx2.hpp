// AVX2 arithmetic for CpuLanes. Include it only from files that are compiled with -mavx2.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

#include "host/finder/search/cpu/avx2_box_tests.hpp"

namespace isoforge::search {

struct Avx2 : Avx2BoxTests {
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

    static Word look_up(const std::uint32_t* table, Word indices) {
        const auto* const words = reinterpret_cast<const int*>(table);
        return each([words](auto i) { return _mm256_i32gather_epi32(words, i, sizeof *words); }, indices);
    }

    static __m256i odd_words(__m256i x) { return _mm256_shuffle_epi32(x, 0xf5); }

    // The + of __m256i is signed, and these sums use the top bit.
    static __m256i mul_add(__m256i x, __m256i even_k, __m256i odd_k, Carry::Half& carry) {
        const __m256i even = _mm256_add_epi64(_mm256_mul_epu32(x, even_k), carry.even);
        const __m256i odd = _mm256_add_epi64(_mm256_mul_epu32(odd_words(x), odd_k), carry.odd);
        carry = {_mm256_srli_epi64(even, 32), _mm256_srli_epi64(odd, 32)};
        return _mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, 0xa0), 0xaa);
    }
    static Word mul_add(Word x, std::uint32_t k, Carry& carry) {
        return {mul_add(x.first, all(k), all(k), carry.first),
                mul_add(x.second, all(k), all(k), carry.second)};
    }
    static Word mul_add(Word x, Word k, Word y, Carry& carry) {
        const auto half = [](__m256i u, __m256i factor, __m256i addend, Carry::Half& sum) {
            sum.even += _mm256_blend_epi32(addend, _mm256_setzero_si256(), 0xaa);
            sum.odd += _mm256_srli_epi64(addend, 32);
            return mul_add(u, factor, odd_words(factor), sum);
        };
        return {half(x.first, k.first, y.first, carry.first),
                half(x.second, k.second, y.second, carry.second)};
    }
    static Word mul_add(Word x, std::uint32_t k, Word y, Carry& carry) {
        return mul_add(x, {all(k), all(k)}, y, carry);
    }

    static Word high_of_product(Word high, Word low, std::uint32_t k, std::uint32_t addend) {
        return each(
            [&](auto h, auto l) {
                const __m256i carried = _mm256_blend_epi32(odd_words(_mm256_mul_epu32(l, all(k))),
                                                           _mm256_mul_epu32(odd_words(l), all(k)), 0xaa);
                return _mm256_add_epi32(_mm256_mullo_epi32(h, all(k)),
                                        _mm256_add_epi32(carried, all(addend)));
            },
            high, low);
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

    using Real [[gnu::vector_size(32)]] = double;
    static constexpr unsigned reals_in_word = 4;
    using Reals = std::array<Real, reals_in_word>;

    static Reals to_reals(Word x) {
        const auto low = [](__m256i v) { return _mm256_cvtepi32_pd(_mm256_castsi256_si128(v)); };
        const auto high = [](__m256i v) { return _mm256_cvtepi32_pd(_mm256_extracti128_si256(v, 1)); };
        return {low(x.first), high(x.first), low(x.second), high(x.second)};
    }
    static Word to_word(const Reals& r) {
        return {_mm256_setr_m128i(_mm256_cvttpd_epi32(r[0]), _mm256_cvttpd_epi32(r[1])),
                _mm256_setr_m128i(_mm256_cvttpd_epi32(r[2]), _mm256_cvttpd_epi32(r[3]))};
    }
    static __m256d reaches(Real r, double least) {
        return _mm256_cmp_pd(_mm256_andnot_pd(_mm256_set1_pd(-0.0), r), _mm256_set1_pd(least), _CMP_GE_OQ);
    }
    static Real rough_quotient(Real r, Real s, double least) {
        return _mm256_and_pd(nearest_integer(r / s), reaches(s, least));
    }
    static bool any_both_reach(Real r, Real s, double least) {
        return _mm256_testz_pd(reaches(r, least), reaches(s, least)) == 0;
    }

private:
    static Real nearest_integer(Real r) {
        return _mm256_round_pd(r, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    }
};

}  // namespace isoforge::search
