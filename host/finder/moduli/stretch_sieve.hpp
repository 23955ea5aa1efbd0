#pragma once

#include <functional>

#include "host/finder/moduli/smoothness_sieve.hpp"

namespace isoforge::moduli {

// Rules out the places along a stretch of a scan where an expression cannot have a wanted value, since the
// smooth parts in it are too small. It takes those of polynomials, and only ever rules out too little.
class StretchSieve {
public:
    struct SmoothCall {
        std::size_t position;  // among the calls of smooth() in the expression
        RationalPolynomial argument;
        std::uint32_t bound;
    };

    // The calls that are worth a sieve: two at the most, as for p - 1 and p + 1. `variables` has the first of
    // the expression's, as polynomials in the place along the stretch.
    static std::vector<SmoothCall> calls_in(const Expression& value,
                                            std::span<const RationalPolynomial> variables,
                                            std::uint64_t length);

    // There is at least one call. It is not to be used once `stop` is raised.
    StretchSieve(Expression value, std::span<const SmoothCall> calls, std::uint64_t length,
                 const std::atomic<bool>& stop);

    struct Block {
        std::uint64_t first;                           // place
        std::vector<std::uint32_t> offsets;            // from there, of the places that are left, ascending
        std::vector<std::optional<Bounds>> variables;  // over those places
    };
    using Wanted = std::function<bool(const Bounds&)>;  // whether any value within them is

    void strike(Block& block, const Wanted& is_wanted) const;

private:
    // The least logarithm for the last call that may give a wanted value, under the caps on the other.
    std::uint32_t least_logarithm(const Block& block, const Wanted& is_wanted,
                                  std::vector<SmoothCap> caps) const;

    Expression value_;
    std::vector<std::size_t> positions_;
    std::vector<SmoothnessSieve> sieves_;
};

}  // namespace isoforge::moduli
