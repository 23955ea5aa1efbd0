// Fp2 = Fp[i] / (i^2 + 1) over either kind of base field. Both parts of a value are below p.
#pragma once

#include "cuda/batch/device/tile.cuh"

namespace isoforge::gpu {

template <class Base>
class Quadratic {
    using Part = typename Base::Element;
    static constexpr int words = Part::word_count;

public:
    using Element = Words<2 * words>;  // the real part first

    ISOFORGE_DEVICE explicit Quadratic(const Modulus& modulus) : f_(modulus) {}

    ISOFORGE_DEVICE Element add(const Element& a, const Element& b) const {
        return join(f_.add(low_half(a), low_half(b)), f_.add(high_half(a), high_half(b)));
    }

    ISOFORGE_DEVICE Element subtract(const Element& a, const Element& b) const {
        return join(f_.subtract(low_half(a), low_half(b)), f_.subtract(high_half(a), high_half(b)));
    }

    // a times the element in a tile at `b`, in three products and two reductions, or a^2 in two of each:
    //
    //     pass                  0                1 gives the real part    2 gives the imaginary part
    //     a * b     k = (a0 + a1) * b0           k - a1 * (b0 + b1)       k - a0 * (b0 - b1)
    //     a^2                                    (a0 - a1) * (a0 + a1)    (a0 + a0) * a1
    //
    // One copy of the code serves every pass. What later passes need waits on the shelf, where it leaves the
    // registers to the product: shelf 0 has the next left factor, and 1 and 2 have k or the right factors.
    ISOFORGE_DEVICE Element multiply_or_square(const Element& a, const Word* b, bool squares) const {
        Part x = loose_sum(low_half(a), high_half(a));
        if (squares) {
            put(0, loose_sum(low_half(a), low_half(a)));
            put(1, f_.subtract(low_half(a), high_half(a)));
        } else {
            put(0, low_half(a));
        }
        put(2, high_half(a));
#pragma unroll 1
        for (int pass = squares ? 1 : 0;; ++pass) {
            auto product = f_.multiply_wide(x, squares ? get(pass) : right_factor(b, pass));
            if (pass == 0) {
                x = get(2);
                put(1, low_half(product));
                put(2, high_half(product));
                continue;
            }
            if (!squares) product = f_.subtract_wide(join(get(1), get(2)), product);
            const Part part = f_.tighten(f_.reduce(product));
            x = get(0);
            if (pass == 2) return join(x, part);
            put(0, part);
        }
    }

    ISOFORGE_DEVICE Element tighten(const Element& a) const { return a; }

private:
    ISOFORGE_DEVICE Part right_factor(const Word* b, int pass) const {
        const Part real = load<Part>(b);
        if (pass == 0) return real;
        const Part imaginary = load<Part>(b + words * warp_threads);
        return pass == 1 ? loose_sum(real, imaginary) : f_.subtract(real, imaginary);
    }

    // With a spare bit the sum stays unreduced, and its product by a value below p is below 2p^2 < pR.
    ISOFORGE_DEVICE Part loose_sum(Part a, const Part& b) const {
        if constexpr (!Base::has_spare_bit) return f_.add(a, b);
        add_to(a, b);
        return a;
    }

    // At max_thread_words the three shelves fill the 48 KB that every GPU gives a block.
    ISOFORGE_DEVICE static uint2& shelved(int shelf, int word) {
        __shared__ uint2 pairs[3][words / 2][block_threads];
        return pairs[shelf][word / 2][threadIdx.x];
    }

    ISOFORGE_DEVICE static void put(int shelf, const Part& x) {
#pragma unroll
        for (int i = 0; i < words; i += 2) shelved(shelf, i) = make_uint2(x[i], x[i + 1]);
    }

    ISOFORGE_DEVICE static Part get(int shelf) {
        Part x;
#pragma unroll
        for (int i = 0; i < words; i += 2) {
            const uint2 pair = shelved(shelf, i);
            x[i] = pair.x;
            x[i + 1] = pair.y;
        }
        return x;
    }

    Base f_;
};

}  // namespace isoforge::gpu
