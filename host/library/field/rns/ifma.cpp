#include <immintrin.h>

#include "host/library/field/rns/convolution.hpp"

namespace isoforge::core {
namespace {

struct IfmaResidues {
    using Vector [[gnu::vector_size(64), gnu::may_alias]] = std::uint64_t;
    struct Sum {
        Vector low;
        Vector high;
    };
    static constexpr unsigned radix_bits = 52;

    static Vector load(const RnsVector& from) { return reinterpret_cast<const Vector&>(from); }
    static void store(RnsVector& to, Vector a) { reinterpret_cast<Vector&>(to) = a; }
    static Vector broadcast(std::uint64_t word) { return Vector{} + word; }
    static Vector add(Vector a, Vector b) { return a + b; }

    static void add_product(Sum& sum, Vector a, Vector b) {
        sum.low = Vector(_mm512_madd52lo_epu64(__m512i(sum.low), __m512i(a), __m512i(b)));
        sum.high = Vector(_mm512_madd52hi_epu64(__m512i(sum.high), __m512i(a), __m512i(b)));
    }

    // Two steps of Montgomery's, which leave at most m + 2^12.
    static Vector reduce(Sum sum, Vector m, Vector inverse) {
        for (int step = 0; step < 2; ++step) {
            add_product(sum, Vector(_mm512_madd52lo_epu64(__m512i{}, __m512i(sum.low), __m512i(inverse))), m);
            sum = {sum.high + (sum.low >> radix_bits), Vector{}};
        }
        return sum.low;
    }

    static void store_columns(RnsVector* to, Sum sum, bool has_carry) {
        const Vector below = has_carry ? load(to[0]) : Vector{};
        store(to[0], sum.low + __builtin_shufflevector(below, sum.high, 0, 8, 9, 10, 11, 12, 13, 14));
        store(to[1], __builtin_shufflevector(sum.high, Vector{}, 7, 8, 8, 8, 8, 8, 8, 8));
    }
};

}  // namespace

constinit const RnsKernels ifma_rns = RnsConvolution<IfmaResidues>::kernels(104, 0.35);

}  // namespace isoforge::core
