// Vélu's formulas for odd degree, for any arithmetic, in the terms of host/library/curve/formulas.hpp. They
// are those of Costello and Hisil, "A simple and compact algorithm for SIDH with arbitrary degree isogenies".
#pragma once

#include "host/library/curve/formulas.hpp"

namespace isoforge::core {

// The products of (X X_k - Z Z_k) and of (X Z_k - Z X_k) over `count` >= 1 kernel points, up to one factor.
// The point and the kernel's are in Edwards form, and `products` overlaps neither. 4M for each kernel point.
// Uses two temporaries.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void velu_products(const Arithmetic& f, Word* products, const Word* p, const Word* kernel,
                                    std::size_t count, Word* t) {
    const std::size_t n = f.limbs();
    for (std::size_t k = 0; k < count; ++k, kernel += 2 * n) {
        f.mul(t, p + n, kernel);
        f.mul(t + n, p, kernel + n);
        if (k == 0) {
            f.add_sub(products, products + n, t, t + n);
        } else {
            f.add_sub(t, t + n, t, t + n);
            f.mul(products, products, t);
            f.mul(products + n, products + n, t + n);
        }
    }
}

// The image of P from the products over the whole kernel, which it overwrites. r may be p.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void velu_image(const Arithmetic& f, Word* r, const Word* p, Word* products) {
    const std::size_t n = f.limbs();
    f.sqr(products, products);
    f.sqr(products + n, products + n);
    f.mul(r, p, products);
    f.mul(r + n, p + n, products + n);
}

// r = phi(P), from the Edwards forms of the first count = (degree - 1) / 2 multiples of the kernel's
// generator. 4 count M + 2S, right for every point. r may be p.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xeval_velu(const Arithmetic& f, Word* r, const Word* p, const Word* kernel,
                                 std::size_t count, Word* t) {
    Word* const edwards = t + 2 * f.limbs();
    Word* const products = t + 4 * f.limbs();
    to_edwards(f, edwards, p);
    velu_products(f, products, edwards, kernel, count, t);
    velu_image(f, r, p, products);
}

}  // namespace isoforge::core
