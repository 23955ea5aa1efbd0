#include <immintrin.h>

#include "host/library/batch/lanes/lane_arithmetic.hpp"

namespace isoforge::core {
namespace {

struct Ifma {
    using Vector [[gnu::vector_size(64)]] = std::uint64_t;
    static constexpr std::size_t rows = 8;
    static constexpr std::size_t register_limbs = 12;
    static constexpr bool splits_products = true;

    static Vector add_low(Vector sum, Vector a, Vector b) {
        return Vector(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
    }
    static Vector add_high(Vector sum, Vector a, Vector b) {
        return Vector(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
    }
};

}  // namespace

constinit const LaneKernels ifma_lanes =
    LaneArithmetic<Ifma>::kernels(ISOFORGE_LANES_AVX512_IFMA, "AVX-512 IFMA");

}  // namespace isoforge::core
