#pragma once

#include "host/library/protocols/common/random.hpp"

namespace isoforge::csidh {

// The system's random generator, and the one place where a secret becomes public. The tests replace both.
class Chance {
public:
    virtual ~Chance() = default;

    // Throws Error.
    virtual void fill(std::span<std::uint8_t> bytes) { protocols::fill_random(bytes); }
    // For a condition that is computed from secrets, but whose distribution does not depend on them.
    virtual bool reveal(bool condition) { return condition; }
};

}  // namespace isoforge::csidh
