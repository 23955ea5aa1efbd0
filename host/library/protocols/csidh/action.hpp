#pragma once

#include <optional>

#include "host/library/parallel/adaptive_threads.hpp"
#include "host/library/protocols/csidh/costs.hpp"

namespace isoforge::csidh {

// The class group action. It keeps the isogenies of its primes from one call to the next.
class GroupAction {
public:
    GroupAction(const Parameters& parameters, const KeySpace& space, const CsidhOptions& options,
                Chance& chance);

    // The curve must be supersingular. In constant time, the exponents must be in the key space.
    void apply(isoforge_curve* curve, std::span<const std::int16_t> exponents);
    // The same from a public key, which it validates. Throws Error.
    Curve apply_to_key(const isoforge_element* a, std::span<const std::int16_t> exponents);

private:
    class FastWalk;
    class ConstantTimeWalk;

    // A point on the curve takes the steps of positive exponents, and one on the twist those of negative
    // ones.
    enum Side { on_curve, on_twist };

    void apply_vartime(isoforge_curve* curve, std::span<const std::int16_t> exponents);
    void apply_in_constant_time(isoforge_curve* curve, std::span<const std::int16_t> exponents,
                                bool is_validated);

    // A uniform point of one side, which it returns. Both sides have as many x, on every curve.
    Side sample(isoforge_point* p, const isoforge_curve* curve);
    // The isogeny of one prime of a batch, from the kernel stack[height]: its codomain, and the images of the
    // points below.
    void step(isoforge_curve* codomain, isoforge_point* images, const PrimeBatch& batch, std::uint32_t prime,
              const Points& stack, std::size_t height, const isoforge_curve* curve);

    const Parameters& parameters_;
    const KeySpace& space_;
    CsidhOptions options_;
    Chance& chance_;
    ActionCosts costs_;
    core::AdaptiveThreads threads_;
    // By a batch's first prime: one for all the threads, and one for when they stand down.
    std::vector<std::array<std::optional<Isogeny>, 2>> isogenies_;
};

}  // namespace isoforge::csidh
