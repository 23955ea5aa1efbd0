// Products in a polynomial modular number system for p = g^n / e - 1, with the linear-time coefficient
// reduction of Bouvier and Imbert, "An alternative approach for SIDH arithmetic". An element is a polynomial
// modulo X^n - e, read at X = g. With g and e positive and quotients taken as they come, no coefficient is
// ever negative.
#pragma once

#include "cuda/batch/device/product.cuh"

namespace isoforge::gpu {

// A coefficient has `words` words, and the lowest `zeros` words of g / e are zero. Modulus::words holds g, g
// / e and g^2 / e modulo 2^(32 * words); higher powers must vanish there.
template <int n, int words, Word e, int zeros>
class PmnsThreadField {
public:
    using Element = Words<n * words>;

    ISOFORGE_DEVICE explicit PmnsThreadField(const Modulus& constants) {
#pragma unroll
        for (int i = 0; i < 3 * words; ++i) constants_[i] = constants.words[i];
    }

    // a * b / 2^(32 * words).
    ISOFORGE_DEVICE Element multiply(const Element& a, const Element& b) const {
        Coefficient wrapped[n];
#pragma unroll
        for (int i = 1; i < n; ++i) wrapped[i] = times_e(coefficient(b, i));

        Wide c[n];
#pragma unroll
        for (int k = 0; k < n; ++k) {
            Columns<2 * words> sum;
#pragma unroll
            for (int row = 0; row < words; ++row) {
#pragma unroll
                for (int i = 0; i < n; ++i) {
                    sum.add_row(row, coefficient(a, i),
                                i <= k ? b[(k - i) * words + row] : wrapped[n + k - i][row]);
                }
            }
            c[k] = sum.template total<0>();
        }
        return reduce(c);
    }

    ISOFORGE_DEVICE Element square(const Element& a) const { return multiply(a, a); }
    ISOFORGE_DEVICE Element tighten(const Element& a) const { return a; }

private:
    using Coefficient = Words<words>;
    using Wide = Words<2 * words>;

    template <int size>
    ISOFORGE_DEVICE static Coefficient coefficient(const Words<size>& a, int index) {
        Coefficient part;
#pragma unroll
        for (int i = 0; i < words; ++i) part[i] = a[index * words + i];
        return part;
    }

    ISOFORGE_DEVICE static Coefficient times_e(const Coefficient& a) {
        Coefficient product;
        Count carry = 0;
#pragma unroll
        for (int i = 0; i < words; ++i, carry >>= word_bits)
            product[i] = static_cast<Word>(carry += Count{a[i]} * e);
        return product;
    }

    // sum += constant * c modulo 2^(32 * words), for a constant whose lowest `skipped` words are zero.
    template <int skipped>
    ISOFORGE_DEVICE static void add_low_product(Coefficient& sum, const Coefficient& constant,
                                                const Wide& c) {
#pragma unroll
        for (int j = skipped; j < words; ++j) {
            Count carry = 0;
#pragma unroll
            for (int i = j; i < words; ++i, carry >>= word_bits) {
                sum[i] = static_cast<Word>(carry += Count{constant[j]} * c[i - j] + sum[i]);
            }
        }
    }

    ISOFORGE_DEVICE Element reduce(const Wide (&c)[n]) const {
        Coefficient q = coefficient(c[n - 1], 0);
        add_low_product<zeros>(q, coefficient(constants_, 1), c[0]);
        add_low_product<2 * zeros>(q, coefficient(constants_, 2), c[1]);

        // From coefficient n - 2 down, and round to n - 1. Each low half is the next one's quotient.
        Element result;
#pragma unroll
        for (int step = n - 2; step >= -1; --step) {
            const int k = (step + n) % n;
            const auto factor =
                coefficient(constants_, step < 0 ? 1 : 0).template slice<zeros, words - zeros>();
            Columns<2 * words> sum(coefficient(c[k], 0));
#pragma unroll
            for (int row = 0; row < words; ++row) sum.add_row(row + zeros, factor, q[row]);
            Wide t = sum.template total<0>();
            add_to<words>(t, coefficient(c[k], 1));
            q = coefficient(t, 0);
#pragma unroll
            for (int i = 0; i < words; ++i) result[k * words + i] = t[words + i];
        }
        return result;
    }

    Words<3 * words> constants_;
};

}  // namespace isoforge::gpu
