#include "host/finder/search/cpu/avx2.hpp"

#include "host/finder/hunt/cpu/entry.hpp"

namespace isoforge::hunt {
namespace {

struct Avx2Reals {
    static constexpr unsigned count = 8;
    static constexpr unsigned depth = 8;
    using Word [[gnu::vector_size(32)]] = std::uint32_t;
    using Long [[gnu::vector_size(32)]] = std::uint64_t;
    using Real [[gnu::vector_size(32)]] = float;

    static Real fma(Real x, Real y, Real z) { return _mm256_fmadd_ps(x, y, z); }
    static Real from_signed(Word x) { return _mm256_cvtepi32_ps(__m256i(x)); }
    static Word to_signed(Real x) { return Word(_mm256_cvttps_epi32(x)); }
    static Word abs(Word x) { return Word(_mm256_abs_epi32(__m256i(x))); }
    static Word if_top_bit(Word condition, Word x, Word y) {
        return Word(_mm256_blendv_ps(Real(y), Real(x), Real(condition)));
    }
    static Word look_up(const std::uint32_t* table, Word index) {
        return Word(
            _mm256_i32gather_epi32(reinterpret_cast<const int*>(table), __m256i(index), sizeof *table));
    }
    static unsigned nonzero_lanes(Word x) { return _mm256_movemask_ps(__m256(x != 0)); }

    static Word load(const std::uint32_t* row) {
        return Word(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(row)));
    }
    static void store(std::uint32_t* row, Word x) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(row), __m256i(x));
    }

    template <class Words, class Sum>
    static auto split_sum(const Words& x, Sum sum) {
        const auto half = [&](unsigned shift) {
            return sum([&](unsigned i, std::uint32_t k) {
                return Long(_mm256_mul_epu32(__m256i(Long(x[i]) >> shift), __m256i(Word{} + k)));
            });
        };
        const Long even = half(0);
        const Long odd = half(32);
        return std::array{Word(_mm256_blend_epi32(__m256i(even), __m256i(odd << 32), 0xaa)),
                          Word(_mm256_blend_epi32(__m256i(even >> 32), __m256i(odd), 0xaa))};
    }
};

}  // namespace

void probe_avx2(const ProbeTables& tables, unsigned window, std::vector<ProbeSuspect>& suspects) {
    (tables.by_fractions() ? probe_fractions<Avx2Reals> : probe_divisors<search::Avx2>)(tables, window,
                                                                                        suspects);
}

}  // namespace isoforge::hunt
