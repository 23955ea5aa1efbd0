#include <immintrin.h>

#include "host/library/batch/lanes/lane_arithmetic.hpp"

namespace isoforge::core {
namespace {

struct Avx2Products {
    using Vector [[gnu::vector_size(32)]] = std::uint64_t;
    static constexpr std::size_t rows =
        8;  // one factor stays in memory; on Zen 3, p434 is 4% faster than with 7
    static constexpr std::size_t register_limbs = 0;
    static constexpr bool splits_products = false;

    static Vector add_low(Vector sum, Vector a, Vector b) {
        return sum + Vector(_mm256_mul_epu32(__m256i(a), __m256i(b)));
    }
    static Vector add_high(Vector sum, Vector /*a*/, Vector /*b*/) { return sum; }
};

}  // namespace

constinit const LaneKernels avx2_lanes = LaneArithmetic<Avx2Products>::kernels(ISOFORGE_LANES_AVX2, "AVX2");

}  // namespace isoforge::core
