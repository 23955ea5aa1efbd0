#pragma once

#include "host/library/curve/curve.hpp"

namespace isoforge::core {

// A chain of find_addition_chain(), which may be secret, between two public ones.
struct ChainInRange {
    std::uint64_t chain;
    std::uint64_t least;
    std::uint64_t most;
};

// r generates the group of [l]P, where l is the odd prime of the chain. Right for every point. r may be p.
void clear_prime(const Field& f, Limb* r, const Limb* p, ChainInRange chain, const Limb* curve);

}  // namespace isoforge::core
