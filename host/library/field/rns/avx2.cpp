#include <immintrin.h>

#include "host/library/field/rns/convolution.hpp"

namespace isoforge::core {
namespace {

struct Avx2Residues {
    using Half [[gnu::vector_size(32), gnu::may_alias]] = std::uint64_t;
    struct Vector {
        Half first;
        Half second;
    };
    using Sum = Vector;
    // A word then has room for 992 products, and for the step that reduces them.
    static constexpr unsigned radix_bits = 27;

    static Vector load(const RnsVector& from) {
        const auto* const halves = reinterpret_cast<const Half*>(&from);
        return {halves[0], halves[1]};
    }
    static void store(RnsVector& to, Vector a) {
        auto* const halves = reinterpret_cast<Half*>(&to);
        halves[0] = a.first;
        halves[1] = a.second;
    }
    static Vector broadcast(std::uint64_t word) { return {Half{} + word, Half{} + word}; }
    static Vector add(Vector a, Vector b) { return {a.first + b.first, a.second + b.second}; }

    static Half times(Half a, Half b) { return Half(_mm256_mul_epu32(__m256i(a), __m256i(b))); }
    static void add_product(Sum& sum, Vector a, Vector b) {
        sum.first += times(a.first, b.first);
        sum.second += times(a.second, b.second);
    }

    // Two steps of Montgomery's, which leave at most m + 1.
    static Vector reduce(Sum sum, Vector m, Vector inverse) {
        for (int step = 0; step < 2; ++step) {
            add_product(sum, {times(sum.first, inverse.first), times(sum.second, inverse.second)}, m);
            sum = {sum.first >> 32, sum.second >> 32};
        }
        return sum;
    }

    static void store_columns(RnsVector* to, Sum sum, bool /*has_carry*/) {
        store(to[0], sum);
        to[1] = {};
    }
};

}  // namespace

constinit const RnsKernels avx2_rns = RnsConvolution<Avx2Residues>::kernels(64, 0.38);

}  // namespace isoforge::core
