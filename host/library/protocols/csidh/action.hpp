#pragma once

#include <isoforge/csidh.hpp>
#include <isoforge/isogeny.hpp>
#include <optional>

#include "host/library/protocols/csidh/chance.hpp"
#include "host/library/protocols/csidh/strategy.hpp"

namespace isoforge::csidh {

// The class group action. It keeps the isogenies of its primes from one call to the next.
class GroupAction {
public:
    GroupAction(const Parameters& parameters, const CsidhOptions& options, Chance& chance);

    // The curve must be supersingular. Throws Error if an exponent is out of range.
    void apply(isoforge_curve* curve, std::span<const std::int16_t> exponents);

private:
    class Walk;
    class FastWalk;
    class ConstantTimeWalk;

    const Parameters& parameters_;
    CsidhOptions options_;
    Chance& chance_;
    std::vector<std::optional<Isogeny>> isogenies_;
};

}  // namespace isoforge::csidh
