#pragma once

#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge::bench {

// The one baseline that every suite calls GMP: Montgomery arithmetic in Fp or Fp2, from its mpn calls.
// Elements are reduced, and an output may be an input. It holds scratch, so each thread needs its own.
class GmpField {
public:
    GmpField(Integer p, unsigned degree);

    [[nodiscard]] std::size_t limbs() const { return degree_ * n_; }
    // Of one part, real or imaginary.
    void set(mp_limb_t* r, const Integer& value) const;
    [[nodiscard]] Integer value(const mp_limb_t* a);

    void add(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const;
    void sub(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const;
    // In Fp2, a product takes three of limbs and two reductions, and a square two of each.
    void mul(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b);
    void sqr(mp_limb_t* r, const mp_limb_t* a);
    // These pass through mpz. a is not zero.
    void pow(mp_limb_t* r, const mp_limb_t* a, const Integer& exponent);
    void invert(mp_limb_t* r, const mp_limb_t* a);

private:
    void add_part(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const;
    void sub_part(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const;
    // Double-width values are below p * 2^(64 n).
    void sub_wide(mp_limb_t* r, const mp_limb_t* a) const;
    void reduce(mp_limb_t* r, mp_limb_t* wide) const;

    Integer p_;
    std::vector<mp_limb_t> modulus_;
    mp_size_t n_;
    unsigned degree_;
    mp_limb_t inverse_;  // of -p, modulo 2^64
    std::vector<mp_limb_t> reals_, imaginaries_, mixed_, sums_;
};

}  // namespace isoforge::bench
