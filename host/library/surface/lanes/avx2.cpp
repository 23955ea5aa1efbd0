#include <immintrin.h>

#include "host/library/surface/lanes/octet_arithmetic.hpp"

namespace isoforge::core {
namespace {

// Digits take 32 bits, so that sums and shuffles handle both quads at once.
struct Avx2Octet {
    using Lane = std::uint32_t;
    using Digits [[gnu::vector_size(32)]] = std::uint32_t;
    using Signed [[gnu::vector_size(32)]] = std::int32_t;
    using Columns [[gnu::vector_size(32)]] = std::uint64_t;
    static constexpr std::size_t rows = 9;
    static constexpr bool splits_products = false;

    static Columns add_low(Columns sum, Columns a, Columns b) {
        return sum + Columns(_mm256_mul_epi32(__m256i(a), __m256i(b)));
    }
    static Columns add_high(Columns sum, Columns /*a*/, Columns /*b*/) { return sum; }
    static Digits permute(Digits a, Digits b, Digits sources) {
        const auto from = [sources](Digits x) {
            return Digits(_mm256_permutevar8x32_epi32(__m256i(x), __m256i(sources)));
        };
        return Signed(sources) > 7 ? from(b) : from(a);
    }
};

}  // namespace

constinit const OctetKernels avx2_octets = OctetArithmetic<Avx2Octet, 5, 9, 14, 18>::kernels("AVX2");

}  // namespace isoforge::core
