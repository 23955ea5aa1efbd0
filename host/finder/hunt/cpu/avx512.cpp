#include <immintrin.h>

#include "host/finder/hunt/cpu/entry.hpp"

namespace isoforge::hunt {
namespace {

struct Avx512Reals {
    static constexpr unsigned count = 16;
    static constexpr unsigned depth = 8;
    using Word [[gnu::vector_size(64)]] = std::uint32_t;
    using Long [[gnu::vector_size(64)]] = std::uint64_t;
    using Real [[gnu::vector_size(64)]] = float;

    static Real fma(Real x, Real y, Real z) { return _mm512_fmadd_ps(x, y, z); }
    static Real from_signed(Word x) { return _mm512_cvtepi32_ps(__m512i(x)); }
    static Word to_signed(Real x) { return Word(_mm512_cvttps_epi32(x)); }
    static Word abs(Word x) { return Word(_mm512_abs_epi32(__m512i(x))); }
    static Word if_top_bit(Word condition, Word x, Word y) {
        return Word(
            _mm512_mask_blend_epi32(_mm512_movepi32_mask(__m512i(condition)), __m512i(y), __m512i(x)));
    }
    static Word look_up(const std::uint32_t* table, Word index) {
        return Word(_mm512_i32gather_epi32(__m512i(index), table, sizeof *table));
    }
    static unsigned nonzero_lanes(Word x) { return _mm512_test_epi32_mask(__m512i(x), __m512i(x)); }

    static Word load(const std::uint32_t* row) {
        return Word(_mm512_loadu_si512(reinterpret_cast<const __m512i*>(row)));
    }
    static void store(std::uint32_t* row, Word x) {
        _mm512_storeu_si512(reinterpret_cast<__m512i*>(row), __m512i(x));
    }

    template <class Words, class Sum>
    static auto split_sum(const Words& x, Sum sum) {
        const auto half = [&](unsigned shift) {
            return sum([&](unsigned i, std::uint32_t k) {
                return Long(_mm512_mul_epu32(__m512i(Long(x[i]) >> shift), __m512i(Word{} + k)));
            });
        };
        const Long even = half(0);
        const Long odd = half(32);
        return std::array{
            Word(_mm512_mask_shuffle_epi32(__m512i(even), 0xaaaa, __m512i(odd), _MM_PERM_CCAA)),
            Word(_mm512_mask_shuffle_epi32(__m512i(odd), 0x5555, __m512i(even), _MM_PERM_DDBB))};
    }
};

}  // namespace

void probe_avx512(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    (tables.by_fractions() ? probe_fractions<Avx512Reals> : probe_avx2)(tables, window, suspects);
}

}  // namespace isoforge::hunt
