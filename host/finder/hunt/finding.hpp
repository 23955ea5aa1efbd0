// A hunt's line. A round starts at its number, and a finding's position adds its place in the round and its
// values.
#pragma once

#include "host/finder/driver/coverage.hpp"
#include "host/finder/hunt/hunter.hpp"

namespace isoforge::hunt {

// A hit as run directories store it.
struct Finding {
    // The start of a position, which orders the findings. The tests of primality change only what follows.
    static constexpr std::size_t key_bytes = 12;

    std::uint64_t round;
    std::uint32_t place;   // in its round
    std::uint64_t family;  // its fingerprint
    Integer m;             // zero if it does not give the prime asked for, or repeats one of its round

    static Finding at(std::string_view position);
    // The highest first, and none for zero.
    static std::string_view bytes_of_m(std::string_view position) { return position.substr(key_bytes + 8); }
    driver::Position position() const;
};

Integer m_from_bytes(std::string_view bytes);

driver::Position start_of_round(std::uint64_t round);
std::uint64_t round_at(std::string_view position);

// Modulo 2^64 - 59, a prime above those of any space, so it is never zero.
std::uint64_t fingerprint_of(const Integer& n);

// For an m of the space.
search::Exponents exponents_of(Integer m, const search::Space& space);

}  // namespace isoforge::hunt
