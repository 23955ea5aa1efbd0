// x-only formulas on y^2 = x^3 + A x^2 + x, for any arithmetic: the kernel table, vector lanes or a device.
//
// An Arithmetic has limbs(), add, sub, add_sub, mul and sqr, as core::Field does. An element is limbs()
// Words, and each of these is two elements in a row:
//   a point            (X : Z), where infinity has Z = 0
//   its Edwards form   (X + Z, X - Z), which is what most formulas start from
//   a curve            (A + 2C : 4C)
// `t` is room for formula_temporaries elements.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define ISOFORGE_FORMULA __host__ __device__ __forceinline__
#else
#define ISOFORGE_FORMULA inline
#endif

namespace isoforge::core {

inline constexpr std::size_t formula_temporaries = 6;

// Whether the second element of a pair is known to be one, which saves a product.
enum class Scale { projective, affine };

template <class Arithmetic, class Word>
ISOFORGE_FORMULA void to_edwards(const Arithmetic& f, Word* edwards, const Word* p) {
    f.add_sub(edwards, edwards + f.limbs(), p, p + f.limbs());
}

// r = [2]P from the Edwards form, which r may be. 4M + 2S, right for every point. Uses two temporaries.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xdbl_edwards(const Arithmetic& f, Word* r, const Word* p, const Word* curve, Word* t,
                                   Scale curve_scale = Scale::projective) {
    const std::size_t n = f.limbs();
    Word* const four_xz = t + n;
    f.sqr(r, p);
    f.sqr(t, p + n);
    f.sub(four_xz, r, t);
    if (curve_scale == Scale::projective) f.mul(t, t, curve + n);
    f.mul(r, r, t);
    f.mul(r + n, four_xz, curve);
    f.add(r + n, r + n, t);
    f.mul(r + n, r + n, four_xz);
}

// r = P + Q from their Edwards forms, either of which r may be, and the point P - Q, which it may not.
// 4M + 2S. It gives (0 : 0) if P - Q is infinity or (0, 0), and so does any formula that is fed that.
// Uses two temporaries.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xadd_edwards(const Arithmetic& f, Word* r, const Word* p, const Word* q,
                                   const Word* difference, Word* t,
                                   Scale difference_scale = Scale::projective,
                                   Scale q_scale = Scale::projective) {
    const std::size_t n = f.limbs();
    f.mul(t, p + n, q);
    if (q_scale == Scale::projective) f.mul(t + n, p, q + n);
    f.add_sub(r, r + n, t, q_scale == Scale::projective ? t + n : p);
    f.sqr(r, r);
    f.sqr(r + n, r + n);
    if (difference_scale == Scale::projective) f.mul(r, r, difference + n);
    f.mul(r + n, r + n, difference);
}

// r = [2]P. r may be p.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xdbl(const Arithmetic& f, Word* r, const Word* p, const Word* curve, Word* t,
                           Scale curve_scale = Scale::projective) {
    to_edwards(f, r, p);
    xdbl_edwards(f, r, r, curve, t, curve_scale);
}

// r = P + Q. r may be p or q, but not the difference.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xadd(const Arithmetic& f, Word* r, const Word* p, const Word* q, const Word* difference,
                           Word* t) {
    Word* const other = t + 2 * f.limbs();
    to_edwards(f, other, q);
    to_edwards(f, r, p);
    xadd_edwards(f, r, r, other, difference, t);
}

// r = [3]P, right for every point: 7M + 5S. r may be p. Uses five temporaries.
// With S = X + Z and D = X - Z, and the Edwards coefficients (a, d) = (A + 2C, A - 2C), it multiplies X and Z
// by the squares of a S^4 - d D^4 -+ 2 S D (a S^2 - d D^2).
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xtpl(const Arithmetic& f, Word* r, const Word* p, const Word* curve, Word* t,
                           Scale curve_scale = Scale::projective) {
    const std::size_t n = f.limbs();
    Word* const s = t;
    Word* const d = t + n;
    Word* const cross = t + 2 * n;
    Word* const part = t + 3 * n;
    Word* const quadric = t + 4 * n;
    to_edwards(f, s, p);
    f.sqr(s, s);
    f.sqr(d, d);
    f.add(cross, p, p);
    f.sqr(cross, cross);
    f.add_sub(quadric, part, s, d);
    f.sub(cross, cross, quadric);
    f.mul(part, part, curve);
    if (curve_scale == Scale::projective) f.mul(quadric, d, curve + n);
    f.add(quadric, curve_scale == Scale::projective ? quadric : d, part);
    f.mul(s, s, part);
    f.mul(d, d, quadric);
    f.mul(cross, cross, quadric);
    f.add(s, s, d);
    f.add_sub(d, s, s, cross);
    f.sqr(s, s);
    f.sqr(d, d);
    f.mul(r, p, s);
    f.mul(r + n, p + n, d);
}

// (P, Q) = ([2]P, P + Q): the step of a ladder. 8M + 4S.
template <class Arithmetic, class Word>
ISOFORGE_FORMULA void xdbladd(const Arithmetic& f, Word* p, Word* q, const Word* difference,
                              const Word* curve, Word* t, Scale difference_scale = Scale::projective,
                              Scale curve_scale = Scale::projective) {
    to_edwards(f, p, p);
    to_edwards(f, q, q);
    xadd_edwards(f, q, p, q, difference, t, difference_scale);
    xdbl_edwards(f, p, p, curve, t, curve_scale);
}

}  // namespace isoforge::core
