#include "bench/support/gmp_field.hpp"

#include <algorithm>

#include "host/library/integer/limbs.hpp"

namespace isoforge::bench {

constexpr mp_size_t limbs_in_a_cache_line = 8;  // of padding, so that threads write to no common line

GmpField::GmpField(Integer p, unsigned degree)
    : p_(std::move(p)),
      modulus_(limbs_of(p_).begin(), limbs_of(p_).end()),
      n_(std::ssize(modulus_)),
      degree_(degree),
      inverse_(-core::invert_limb(modulus_[0])),
      reals_(2 * n_ + limbs_in_a_cache_line),
      imaginaries_(reals_),
      mixed_(reals_),
      sums_(reals_) {}

void GmpField::set(mp_limb_t* r, const Integer& value) const {
    Integer scaled = value << GMP_LIMB_BITS * n_;
    mpz_mod(scaled.get_mpz_t(), scaled.get_mpz_t(), p_.get_mpz_t());
    std::fill(std::ranges::copy(limbs_of(scaled), r).out, r + n_, 0);
}

Integer GmpField::value(const mp_limb_t* a) {
    std::fill(std::copy_n(a, n_, reals_.begin()), reals_.end(), 0);
    reduce(sums_.data(), reals_.data());
    return integer_of(std::span(sums_).first(n_));
}

void GmpField::add_part(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const {
    if (mpn_add_n(r, a, b, n_) != 0 || mpn_cmp(r, modulus_.data(), n_) >= 0)
        mpn_sub_n(r, r, modulus_.data(), n_);
}

void GmpField::sub_part(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const {
    if (mpn_sub_n(r, a, b, n_) != 0) mpn_add_n(r, r, modulus_.data(), n_);
}

void GmpField::sub_wide(mp_limb_t* r, const mp_limb_t* a) const {
    if (mpn_sub_n(r, r, a, 2 * n_) != 0) mpn_add_n(r + n_, r + n_, modulus_.data(), n_);
}

void GmpField::reduce(mp_limb_t* r, mp_limb_t* wide) const {
    for (mp_size_t i = 0; i < n_; ++i)
        wide[i] = mpn_addmul_1(wide + i, modulus_.data(), n_, wide[i] * inverse_);
    add_part(r, wide + n_, wide);
}

void GmpField::add(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const {
    for (std::size_t at = 0; at < limbs(); at += n_) add_part(r + at, a + at, b + at);
}

void GmpField::sub(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) const {
    for (std::size_t at = 0; at < limbs(); at += n_) sub_part(r + at, a + at, b + at);
}

void GmpField::mul(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b) {
    mpn_mul_n(reals_.data(), a, b, n_);
    if (degree_ == 2) {
        mpn_mul_n(imaginaries_.data(), a + n_, b + n_, n_);
        add_part(sums_.data(), a, a + n_);
        add_part(&sums_[n_], b, b + n_);
        mpn_mul_n(mixed_.data(), sums_.data(), &sums_[n_], n_);
        sub_wide(mixed_.data(), reals_.data());
        sub_wide(mixed_.data(), imaginaries_.data());
        sub_wide(reals_.data(), imaginaries_.data());
        reduce(r + n_, mixed_.data());
    }
    reduce(r, reals_.data());
}

void GmpField::sqr(mp_limb_t* r, const mp_limb_t* a) {
    if (degree_ == 1) {
        mpn_sqr(reals_.data(), a, n_);
    } else {
        add_part(sums_.data(), a, a + n_);
        sub_part(&sums_[n_], a, a + n_);
        mpn_mul_n(reals_.data(), sums_.data(), &sums_[n_], n_);
        add_part(sums_.data(), a, a);
        mpn_mul_n(mixed_.data(), sums_.data(), a + n_, n_);
        reduce(r + n_, mixed_.data());
    }
    reduce(r, reals_.data());
}

void GmpField::pow(mp_limb_t* r, const mp_limb_t* a, const Integer& exponent) {
    // mpz_powm has windows, which repay the conversions only for a long exponent.
    if (degree_ == 1 && bit_length(exponent) > GMP_LIMB_BITS) {
        Integer result = value(a);
        mpz_powm(result.get_mpz_t(), result.get_mpz_t(), exponent.get_mpz_t(), p_.get_mpz_t());
        return set(r, result);
    }
    if (exponent == 0) {
        std::fill_n(r, limbs(), 0);
        return set(r, 1);
    }
    std::vector<mp_limb_t> result(a, a + limbs());
    for (unsigned bit = bit_length(exponent) - 1; bit-- > 0;) {
        sqr(result.data(), result.data());
        if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) mul(result.data(), result.data(), a);
    }
    std::ranges::copy(result, r);
}

void GmpField::invert(mp_limb_t* r, const mp_limb_t* a) {
    const Integer real = value(a);
    const Integer imaginary = degree_ == 2 ? value(a + n_) : 0;
    Integer scale = real * real + imaginary * imaginary;
    mpz_invert(scale.get_mpz_t(), scale.get_mpz_t(), p_.get_mpz_t());
    set(r, real * scale);
    if (degree_ == 2) set(r + n_, -imaginary * scale);
}

}  // namespace isoforge::bench
