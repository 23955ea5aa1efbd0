#pragma once

#include <vector>

#include "host/library/curve/curve.hpp"
#include "host/library/integer/slots.hpp"
#include "host/library/parallel/loops.hpp"

struct isoforge_basis {};

namespace isoforge::core {

// The ladder3() of a basis, in its two halves: the doublings of Q, which do not depend on the scalar, and an
// addition for each bit. A fixed basis does the first half once. Otherwise two cores can take a half each.
class Basis : public isoforge_basis {
public:
    Basis(const Field& field, std::size_t bits);
    // A fixed basis, which is public: P, Q and P - Q.
    Basis(const Field& field, std::size_t bits, const Limb* points, const Limb* curve);

    [[nodiscard]] const Field& field() const { return f_; }
    [[nodiscard]] std::size_t bits() const { return scales_.size(); }
    [[nodiscard]] const Limb* points() const { return points_.data(); }
    [[nodiscard]] const Limb* curve() const { return curve_.data(); }
    // [2^index]Q, once it has been found.
    [[nodiscard]] std::pair<EdwardsView<const Limb>, Scale> power(std::size_t index) const {
        return {edwards_at(f_, powers_[index]), scales_[index]};
    }

    void set(const Limb* points, const Limb* curve);
    // Both halves take their slices of the bits in order. `state` is two points that last from one slice to
    // the next, and the last slice writes r = P + [k]Q.
    void double_q(Slice slice);
    void add_multiples(Limb* r, Limb* state, const std::uint8_t* k, Slice slice) const;
    // All the additions.
    void ladder(Limb* r, const std::uint8_t* k) const;

private:
    const Field& f_;
    SecretLimbs points_;  // P, Q and P - Q
    SecretLimbs curve_;
    Slots powers_;  // the Edwards forms of [2^i]Q
    std::vector<Scale> scales_;
};

// The ladder for a multiple of the kernel whose order is only `modulus`, so that k counts modulo that.
class ShortLadder {
public:
    // `points` are that multiple of the basis.
    ShortLadder(const Basis& whole, const Limb* points, std::vector<Limb> modulus);

    [[nodiscard]] std::size_t bits() const { return basis_.bits(); }
    void ladder(Limb* r, const std::uint8_t* k) const;

private:
    std::vector<Limb> modulus_;  // with a spare bit
    std::size_t scalar_bits_;
    Basis basis_;
};

}  // namespace isoforge::core
