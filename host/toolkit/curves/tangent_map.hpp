#pragma once

#include "host/library/chain/chain.hpp"

namespace isoforge {

// The map of x of a chain's last walk, with its derivative. The two give the image of a full point in any
// model, since an isogeny is (x, y) -> (phi(x), k y phi'(x)) for a constant k. It is a copy, which threads
// may share, and it is for public curves.
class TangentMap {
public:
    // Throws Error for a prime degree past ISOFORGE_MAX_VELU_DEGREE.
    explicit TangentMap(const core::Chain& chain);

    // Writes phi(x) and phi'(x), and returns true unless x is in the kernel.
    bool evaluate(core::Limb* image, core::Limb* derivative, const core::Limb* x) const;
    // The limit of phi(x) / x.
    void leading_coefficient(core::Limb* r) const;
    // About how many field products either takes.
    [[nodiscard]] std::size_t cost() const { return 3 * constants_.size() / f_.limbs(); }

private:
    // X, dX, Z and dZ in a row, from those of the point.
    [[nodiscard]] std::vector<core::Limb> push(std::array<const core::Limb*, 4> point) const;

    const core::Field& f_;
    std::vector<core::StepShape> shapes_;
    std::vector<core::Limb> constants_;  // as dual numbers
};

}  // namespace isoforge
