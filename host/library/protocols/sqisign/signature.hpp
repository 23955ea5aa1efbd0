// The levels, and the bytes of keys and signatures.
#pragma once

#include <isoforge/sqisign.h>

#include <array>
#include <isoforge/field.hpp>

namespace isoforge::sqisign {

using ByteView = std::span<const std::uint8_t>;

struct SecurityLevel {
    std::uint32_t cofactor;  // p = cofactor * 2^two_power - 1
    std::uint32_t two_power;
    std::uint32_t response_bits;
    std::uint32_t hashes;
    std::size_t part_bytes;   // of an element of Fp
    std::size_t entry_bytes;  // of the matrix
    std::size_t challenge_bytes;
    isoforge_sqisign_sizes sizes{2 * part_bytes + 1, 2 * part_bytes + 4 * entry_bytes + challenge_bytes + 4};

    [[nodiscard]] std::uint32_t challenge_bits() const { return two_power - response_bits; }
};

inline constexpr std::size_t max_part_bytes = 64;

// Null if there is none.
const SecurityLevel* level_of(const isoforge_field* field);

// A job's parts, in the caller's bytes. The response is an isogeny of degree 2^response_bits from the
// commitment curve, whose dual goes `backtracking` steps back along the challenge, `short_steps` through
// curves and `steps` through surfaces.
struct Signature {
    // Checks every length and range that needs no field.
    [[nodiscard]] isoforge_status read(const SecurityLevel& level, const isoforge_sqisign_job& job);

    // The entries of the matrix are below 2 to this power.
    [[nodiscard]] std::uint32_t matrix_bits() const { return short_steps + steps + 2; }

    ByteView key_coefficient, auxiliary_coefficient, challenge, message;
    std::array<std::array<ByteView, 2>, 2> matrix;
    std::uint8_t key_hint = 0, challenge_hint = 0, auxiliary_hint = 0;
    std::uint32_t backtracking = 0, short_steps = 0, steps = 0;
};

}  // namespace isoforge::sqisign
