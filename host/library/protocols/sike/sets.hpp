#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace isoforge::sike {

// p = 2^e2 3^e3 - 1.
struct Set {
    // The real and imaginary parts of x(P), x(Q) and x(P - Q), in hexadecimal.
    using Basis = std::array<std::string_view, 6>;

    std::uint32_t e2;
    std::uint32_t e3;
    std::size_t message_bytes;
    Basis basis2;
    Basis basis3;
};

extern const std::array<Set, 4> sets;

}  // namespace isoforge::sike
