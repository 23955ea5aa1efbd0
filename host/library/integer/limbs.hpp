// Unsigned integers as arrays of limbs, low first. Only lengths steer these loops, except in functions
// named _vartime. An output may be exactly one of the inputs unless its comment says otherwise.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isoforge::core {

using Limb = std::uint64_t;
__extension__ using DoubleLimb = unsigned __int128;
__extension__ using SignedDoubleLimb = __int128;
inline constexpr std::size_t limb_bits = 64;

// A secret condition: all ones for true, zero for false.
using Mask = Limb;

// Hides a value from the optimiser, which would turn arithmetic on a mask back into a branch.
inline Limb opaque(Limb value) {
    __asm__("" : "+r"(value));
    return value;
}

inline Mask mask_of_bit(Limb bit) { return opaque(-bit); }
inline Mask mask_of_sign(Limb limb) { return mask_of_bit(limb >> (limb_bits - 1)); }
inline Mask mask_of_nonzero(Limb limb) { return mask_of_sign(limb | -limb); }
inline Mask mask_of_zero(Limb limb) { return ~mask_of_nonzero(limb); }

inline Limb high_limb(DoubleLimb value) { return static_cast<Limb>(value >> limb_bits); }
constexpr std::size_t limbs_for_bits(std::size_t bits) { return (bits + limb_bits - 1) / limb_bits; }
inline Limb bit_of(const Limb* a, std::size_t index) {
    return (a[index / limb_bits] >> (index % limb_bits)) & 1;
}

// The 64 bits of `a` from bit `index` up, where bits outside `a` are zero. The index is public.
inline Limb bits_from(std::span<const Limb> a, std::ptrdiff_t index) {
    const auto limb = [&](std::ptrdiff_t i) {
        return i >= 0 && i < std::ssize(a) ? a[static_cast<std::size_t>(i)] : 0;
    };
    return static_cast<Limb>((DoubleLimb{limb((index >> 6) + 1)} << limb_bits | limb(index >> 6)) >>
                             (index & 63));
}

// 1/odd mod 2^64. Newton's iteration doubles the 3 bits that are right at the start.
constexpr Limb invert_limb(Limb odd) {
    Limb inverse = odd;
    for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
    return inverse;
}

// r = a + (b & mask); returns the carry.
inline Limb add_limbs(Limb* r, const Limb* a, const Limb* b, std::size_t n, Mask mask = ~Mask{0}) {
    Limb carry = 0;
    for (std::size_t i = 0; i < n; ++i) {
        const DoubleLimb sum = DoubleLimb{a[i]} + (b[i] & mask) + carry;
        r[i] = static_cast<Limb>(sum);
        carry = high_limb(sum);
    }
    return carry;
}

// r = a - b; returns the borrow.
inline Limb sub_limbs(Limb* r, const Limb* a, const Limb* b, std::size_t n) {
    Limb borrow = 0;
    for (std::size_t i = 0; i < n; ++i) {
        const DoubleLimb difference = DoubleLimb{a[i]} - b[i] - borrow;
        r[i] = static_cast<Limb>(difference);
        borrow = high_limb(difference) & 1;
    }
    return borrow;
}

// r = mask ? -a : a, in two's complement.
inline void negate_limbs_if(Limb* r, const Limb* a, std::size_t n, Mask mask) {
    Limb carry = mask & 1;
    for (std::size_t i = 0; i < n; ++i) {
        const DoubleLimb sum = DoubleLimb{a[i] ^ mask} + carry;
        r[i] = static_cast<Limb>(sum);
        carry = high_limb(sum);
    }
}

// r += a * k; returns the limb that carries out.
inline Limb add_row(Limb* r, const Limb* a, std::size_t n, Limb k) {
    Limb carry = 0;
    for (std::size_t i = 0; i < n; ++i) {
        const DoubleLimb sum = DoubleLimb{a[i]} * k + r[i] + carry;
        r[i] = static_cast<Limb>(sum);
        carry = high_limb(sum);
    }
    return carry;
}

// r = mask ? a : b.
inline void select_limbs(Limb* r, const Limb* a, const Limb* b, std::size_t n, Mask mask) {
    for (std::size_t i = 0; i < n; ++i) r[i] = b[i] ^ ((a[i] ^ b[i]) & mask);
}

inline void swap_limbs_if(Limb* a, Limb* b, std::size_t n, Mask mask) {
    for (std::size_t i = 0; i < n; ++i) {
        const Limb difference = (a[i] ^ b[i]) & mask;
        a[i] ^= difference;
        b[i] ^= difference;
    }
}

inline Mask limbs_are_zero(const Limb* a, std::size_t n) {
    Limb any = 0;
    for (std::size_t i = 0; i < n; ++i) any |= a[i];
    return mask_of_zero(any);
}

// Zeroes memory that held secrets, even if nothing reads it again.
inline void wipe(std::span<Limb> limbs) {
    std::ranges::fill(limbs, 0);
    __asm__ volatile("" : : "r"(limbs.data()) : "memory");
}

inline std::size_t bit_length_vartime(std::span<const Limb> a) {
    while (!a.empty() && a.back() == 0) a = a.first(a.size() - 1);
    return a.empty() ? 0 : a.size() * limb_bits - static_cast<std::size_t>(std::countl_zero(a.back()));
}

// r[0, 2n) = a * b and a^2. r overlaps no input.
void multiply_limbs(Limb* r, const Limb* a, const Limb* b, std::size_t n);
void square_limbs(Limb* r, const Limb* a, std::size_t n);

// r = a >> bits, over all the limbs of r. The count is public.
void shift_limbs_right(std::span<Limb> r, std::span<const Limb> a, std::size_t bits);

// a << bits, cut or padded to a length. It is for constants, since it allocates.
std::vector<Limb> shifted_left(std::span<const Limb> a, std::ptrdiff_t bits, std::size_t limbs);

// Little-endian bytes. The limbs have room for every byte.
void limbs_from_bytes(std::span<Limb> limbs, std::span<const std::uint8_t> bytes);
void limbs_to_bytes(std::span<std::uint8_t> bytes, const Limb* limbs);

// For a nonzero number.
std::size_t trailing_zeros_vartime(std::span<const Limb> a);

// Also stores the quotient, in as many limbs as a has, if given room for it.
Limb remainder_vartime(std::span<const Limb> a, Limb divisor, Limb* quotient = nullptr);

// The Jacobi symbol (a / n), for odd n and nonzero a.
int jacobi_vartime(std::int64_t a, std::span<const Limb> n);

}  // namespace isoforge::core
