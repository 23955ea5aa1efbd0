#include <immintrin.h>

#include "host/library/surface/lanes/octet_arithmetic.hpp"

namespace isoforge::core {
namespace {

struct IfmaOctet {
    using Lane = std::uint64_t;
    using Digits [[gnu::vector_size(64)]] = std::uint64_t;
    using Signed [[gnu::vector_size(64)]] = std::int64_t;
    using Columns = Digits;
    static constexpr std::size_t rows = 13;
    static constexpr bool splits_products = true;

    static Columns add_low(Columns sum, Columns a, Columns b) {
        return Columns(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
    }
    static Columns add_high(Columns sum, Columns a, Columns b) {
        return Columns(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
    }
    static Digits permute(Digits a, Digits b, Digits sources) {
        return Digits(_mm512_permutex2var_epi64(__m512i(a), __m512i(sources), __m512i(b)));
    }
};

}  // namespace

constinit const OctetKernels ifma_octets =
    OctetArithmetic<IfmaOctet, 3, 5, 7, 8, 10, 13, 17>::kernels("AVX-512 IFMA");

}  // namespace isoforge::core
