// What the hunt's kernels read and write.
#pragma once

#include "host/finder/hunt/screen.hpp"
#include "host/finder/hunt/smooth_filter.hpp"

namespace isoforge::hunt {

using search::Size;

// base * v * t * q, with v and t by their indices.
struct ProbeSuspect {
    std::uint32_t window;
    std::uint16_t v, t;
    std::uint32_t q;

    auto operator<=>(const ProbeSuspect&) const = default;
};

// How far a continued fraction is followed: to denominators q of about 2^bits.
struct Expansion {
    static constexpr unsigned most_bits = 26;  // a fraction is known to 56 bits
    static constexpr unsigned most_phases = 3;

    // As far as single precision goes before the remainders are computed anew.
    struct Phase {
        unsigned double_steps;
        float next_scale;
    };

    unsigned bits = 0;
    unsigned phase_count = 0;
    float first_scale = 1;  // 2^(2s - 32), for a phase that ends at s bits
    std::array<Phase, most_phases> phases{};

    constexpr std::uint32_t q_end() const { return 4U << bits; }
};

// Both lists fill whole warps.
inline constexpr unsigned list_step = 32;

struct ProbeTables {
    const std::uint64_t *v, *t;
    unsigned v_count, t_count;
    unsigned zero_bits;

    const Stage* stages;
    unsigned stage_count;

    // A window is one base and one K. It has {base}, and then {base / modulus} for each stage.
    const Fraction* windows;

    // By divisors.
    std::int32_t bound;  // 2^(32 + k - Z) - 2^31

    // By continued fractions, whose stages have a least score for each bit that c needs.
    Expansion expansion;
    SmoothFilter smooth;

    constexpr bool by_fractions() const { return smooth.words != nullptr; }
};

}  // namespace isoforge::hunt
