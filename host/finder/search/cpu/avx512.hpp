// AVX-512 arithmetic for CpuLanes. Include it only from files that are compiled with -mavx512f.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

#include "host/finder/search/cpu/avx2_box_tests.hpp"

namespace isoforge::search {

struct Avx512 : Avx2BoxTests {
    // Two registers a word: they share the control flow and hide the latency of a carry.
    static constexpr unsigned count = 32;
    struct Word {
        __m512i first, second;
    };
    struct Mask {
        __mmask16 first, second;
    };

    // In the low halves of 64-bit lanes, where VPMULUDQ works.
    struct Carry {
        struct Half {
            __m512i even, odd;
        } first, second;
    };

    template <class Function, class... Words>
    static Word each(Function function, Words... words) {
        return {function(words.first...), function(words.second...)};
    }

    static __m512i all(std::uint32_t k) { return _mm512_set1_epi32(static_cast<int>(k)); }

    static Word load(const std::uint32_t* row) {
        return {_mm512_loadu_si512(row), _mm512_loadu_si512(row + count / 2)};
    }
    static void store(std::uint32_t* row, Word x) {
        _mm512_storeu_si512(row, x.first);
        _mm512_storeu_si512(row + count / 2, x.second);
    }
    static Word look_up(const std::uint32_t* table, Word indices) {
        return each([table](auto i) { return _mm512_i32gather_epi32(i, table, sizeof *table); }, indices);
    }

    static constexpr __mmask16 even_lanes = 0x5555, odd_lanes = 0xaaaa;
    static __m512i odd_words(__m512i x) { return _mm512_maskz_shuffle_epi32(even_lanes, x, _MM_PERM_DDBB); }

    // The + of __m512i is signed, and these sums use the top bit.
    static __m512i mul_add(__m512i x, __m512i even_k, __m512i odd_k, Carry::Half& carry) {
        const __m512i even = _mm512_add_epi64(_mm512_mul_epu32(x, even_k), carry.even);
        const __m512i odd = _mm512_add_epi64(_mm512_mul_epu32(odd_words(x), odd_k), carry.odd);
        carry = {odd_words(even), odd_words(odd)};
        return _mm512_mask_shuffle_epi32(even, odd_lanes, odd, _MM_PERM_CCAA);
    }
    static Word mul_add(Word x, std::uint32_t k, Carry& carry) {
        return {mul_add(x.first, all(k), all(k), carry.first),
                mul_add(x.second, all(k), all(k), carry.second)};
    }
    static Word mul_add(Word x, Word k, Word y, Carry& carry) {
        const auto half = [](__m512i u, __m512i factor, __m512i addend, Carry::Half& sum) {
            sum.even += _mm512_maskz_mov_epi32(even_lanes, addend);
            sum.odd += odd_words(addend);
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
                const __m512i carried =
                    _mm512_mask_shuffle_epi32(_mm512_mul_epu32(odd_words(l), all(k)), even_lanes,
                                              _mm512_mul_epu32(l, all(k)), _MM_PERM_DDBB);
                return _mm512_add_epi32(_mm512_mullo_epi32(h, all(k)),
                                        _mm512_add_epi32(carried, all(addend)));
            },
            high, low);
    }
    static Word plus(Word x, std::uint32_t k) {
        return each([k](auto v) { return _mm512_add_epi32(v, all(k)); }, x);
    }
    static Word times(Word x, std::uint32_t k) {
        return each([k](auto v) { return _mm512_mullo_epi32(v, all(k)); }, x);
    }
    static Word shift_in(Word high, Word low, unsigned bits) {
        return each(
            [bits](auto h, auto l) {
                return _mm512_sllv_epi32(h, all(bits)) | _mm512_srlv_epi32(l, all(32 - bits));
            },
            high, low);
    }
    static Word min(Word x, Word y) {
        return each([](auto u, auto v) { return _mm512_min_epi32(u, v); }, x, y);
    }

    static Mask less(Word x, std::int32_t k) {
        return {_mm512_cmplt_epi32_mask(x.first, all(k)), _mm512_cmplt_epi32_mask(x.second, all(k))};
    }
    static Mask either(Mask a, Mask b) {
        return {_mm512_kor(a.first, b.first), _mm512_kor(a.second, b.second)};
    }
    static Word mark(Word marks, Mask mask) {
        const auto half = [](__m512i v, __mmask16 m) {
            const __m512i shifted = _mm512_add_epi32(v, v);
            return _mm512_mask_or_epi32(shifted, m, shifted, all(1));
        };
        return {half(marks.first, mask.first), half(marks.second, mask.second)};
    }

    static unsigned nonzero_lanes(Word x) {
        const auto half = [](__m512i v) -> unsigned { return _mm512_test_epi32_mask(v, v); };
        return half(x.first) | half(x.second) << 16;
    }

    using Real [[gnu::vector_size(64)]] = double;
    static constexpr unsigned reals_in_word = 4;
    using Reals = std::array<Real, reals_in_word>;

    static Reals to_reals(Word x) {
        const auto low = [](__m512i v) { return _mm512_cvtepi32_pd(_mm512_castsi512_si256(v)); };
        const auto high = [](__m512i v) { return _mm512_cvtepi32_pd(_mm512_extracti64x4_epi64(v, 1)); };
        return {low(x.first), high(x.first), low(x.second), high(x.second)};
    }
    static Word to_word(const Reals& r) {
        const auto join = [](Real low, Real high) {
            return _mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvttpd_epi32(low)),
                                      _mm512_cvttpd_epi32(high), 1);
        };
        return {join(r[0], r[1]), join(r[2], r[3])};
    }
    static __mmask8 reaches(Real r, double least) {
        return _mm512_cmp_pd_mask(_mm512_abs_pd(r), _mm512_set1_pd(least), _CMP_GE_OQ);
    }
    static Real rough_quotient(Real r, Real s, double least) {
        const __m512d rounder = _mm512_set1_pd(0x1.8p52);  // a sum with it has no fraction
        return _mm512_maskz_sub_pd(reaches(s, least), _mm512_fmadd_pd(r, _mm512_rcp14_pd(s), rounder),
                                   rounder);
    }
    static bool any_both_reach(Real r, Real s, double least) {
        return (reaches(r, least) & reaches(s, least)) != 0;
    }
};

}  // namespace isoforge::search
