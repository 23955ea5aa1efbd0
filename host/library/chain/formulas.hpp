// The steps of degree 2, 3 and 4, for any arithmetic, in the terms of host/library/curve/formulas.hpp. Those
// of 3 and 4 are Costello and Hisil's, "A simple and compact algorithm for SIDH with arbitrary degree
// isogenies".
#pragma once

#include "host/library/isogeny/formulas.hpp"

namespace isoforge::core {

// r = (k0 X^2 + k1 XZ + k2 Z^2 : k3 XZ + k4 Z^2), which is any 2-isogeny, whatever its kernel and its models.
// 6M + 2S. r may be p. Uses three temporaries.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xeval2(const Arithmetic& f, Word* r, const Word* p, const Word* k, Word* t) {
    const std::size_t n = f.limbs();
    Word* const zz = t + n;
    Word* const term = t + 2 * n;
    f.mul(t, p, p + n);
    f.sqr(zz, p + n);
    f.sqr(r, p);
    f.mul(r, r, k);
    f.mul(term, t, k + n);
    f.add(r, r, term);
    f.mul(term, zz, k + 2 * n);
    f.add(r, r, term);
    f.mul(t, t, k + 3 * n);
    f.mul(zz, zz, k + 4 * n);
    f.add(r + n, t, zz);
}

// The codomain of a 3-isogeny, from the Edwards form (S, D) of its kernel, which is also all that
// xeval_velu() needs. Its Edwards coefficients are D (2S + D)^3 and S (S + 2D)^3. 2M + 3S. Uses five
// temporaries.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xisog3(const Arithmetic& f, Word* curve, const Word* k, Word* t) {
    const std::size_t n = f.limbs();
    Word* const both = t + 2 * n;
    Word* const factor = t + 3 * n;
    Word* const square = t + 4 * n;
    f.sqr(t, k);
    f.sqr(t + n, k + n);
    f.add(both, k, k + n);
    f.sqr(both, both);
    for (std::size_t own = 0; own <= n; own += n) {
        f.sub(factor, both, t + own);
        f.add(square, both, t + own);
        f.add(square, square, square);
        f.sub(square, square, t + n - own);
        f.mul(curve + own, factor, square);
    }
    f.sub(curve + n, curve, curve + n);
}

// The three constants of a 4-isogeny, (X + Z, X - Z, 4Z^2), from a kernel that is not above (0, 0). 1S.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void kps4(const Arithmetic& f, Word* k, const Word* kernel) {
    const std::size_t n = f.limbs();
    to_edwards(f, k, kernel);
    f.add(k + 2 * n, kernel + n, kernel + n);
    f.sqr(k + 2 * n, k + 2 * n);
}

// Its codomain, (X^4 : Z^4). 3S.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xisog4(const Arithmetic& f, Word* curve, const Word* k) {
    const std::size_t n = f.limbs();
    f.add(curve, k, k + n);
    f.sqr(curve, curve);
    f.sqr(curve, curve);
    f.sqr(curve + n, k + 2 * n);
}

// r = phi(P), right for every point. 6M + 2S. r may be p. Uses three temporaries.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xeval4(const Arithmetic& f, Word* r, const Word* p, const Word* k, Word* t) {
    const std::size_t n = f.limbs();
    Word* const cross = t + 2 * n;
    to_edwards(f, t, p);
    f.mul(cross, t, t + n);
    f.mul(t, t, k + n);
    f.mul(t + n, t + n, k);
    f.mul(cross, cross, k + 2 * n);
    f.add_sub(t, t + n, t, t + n);
    f.sqr(t, t);
    f.sqr(t + n, t + n);
    f.add(r, t, cross);
    f.sub(r + n, t + n, cross);
    f.mul(r, r, t);
    f.mul(r + n, r + n, t + n);
}

// How one step of a chain maps points, given its constants. No change of model lies between two steps.
struct StepShape {
    enum Formula : unsigned { two, four, velu };

    Formula formula;
    unsigned count;  // of 2-isogenies in a row, or of kernel points for Vélu; otherwise 1

    // How many elements the constants are.
    [[nodiscard]] ISOFORGE_FORMULA std::size_t constants() const {
        return std::size_t{count} * (formula == two ? 5 : formula == four ? 3 : 2);
    }
    bool operator==(const StepShape&) const = default;
};

// r = phi(P) for any step. r may be p.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xeval_step(const Arithmetic& f, Word* r, const Word* p, StepShape shape, const Word* k,
                                 Word* t) {
    if (shape.formula == StepShape::four) return xeval4(f, r, p, k, t);
    if (shape.formula == StepShape::velu) return xeval_velu(f, r, p, k, shape.count, t);
    for (unsigned i = 0; i < shape.count; ++i) xeval2(f, r, i == 0 ? p : r, k + 5 * i * f.limbs(), t);
}

}  // namespace isoforge::core
