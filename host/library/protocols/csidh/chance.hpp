#pragma once

#include "host/library/integer/scratch.hpp"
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

    // Uniform numbers below 2^63, of which mask_of_sign(a - b) says whether a < b.
    core::SecretLimbs fractions(std::size_t count) {
        core::SecretLimbs words(count);
        fill({reinterpret_cast<std::uint8_t*>(words.data()), count * sizeof(core::Limb)});
        for (core::Limb& word : std::span(words.data(), count)) word >>= 1;
        return words;
    }
};

// The bound below which a fraction falls with the chance a / b.
inline core::Limb fraction_of(core::Limb a, core::Limb b) {
    return static_cast<core::Limb>((core::DoubleLimb{a} << 63) / b);
}

}  // namespace isoforge::csidh
