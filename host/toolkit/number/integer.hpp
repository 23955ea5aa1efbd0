#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <string>

namespace isoforge {

using Integer = mpz_class;

static_assert(std::is_same_v<mp_limb_t, std::uint64_t>, "the programs need a 64-bit GMP");

inline unsigned bit_length(const Integer& n) {
    return n == 0 ? 0 : static_cast<unsigned>(mpz_sizeinbase(n.get_mpz_t(), 2));
}

// The limbs of |n|, lowest first, valid while n is unchanged.
inline std::span<const std::uint64_t> limbs_of(const Integer& n) {
    return {mpz_limbs_read(n.get_mpz_t()), mpz_size(n.get_mpz_t())};
}

// The inverse of limbs_of(). Zeros at the top are allowed.
inline Integer integer_of(std::span<const std::uint64_t> limbs) {
    Integer n;
    mpz_import(n.get_mpz_t(), limbs.size(), -1, sizeof(std::uint64_t), 0, 0, limbs.data());
    return n;
}

inline Integer power(const Integer& base, unsigned long exponent) {
    Integer result;
    mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent);
    return result;
}

inline std::string to_hex(const Integer& n) { return "0x" + n.get_str(16); }

}  // namespace isoforge
