#pragma once

#include "host/library/surface/quads.hpp"
#include "host/library/surface/splitting_formulas.hpp"

namespace isoforge::core {

// The last step of a chain, or the last two, and the splitting of its codomain, over a Field. Only the
// constructor allocates.
class ChainEnding {
public:
    explicit ChainEnding(const Field& f);

    // One step, from a squared pair of order 8.
    isoforge_status set_from_order_8(const Limb* pair);
    // Two steps, from a squared pair of order 4 and the step that led to its surface.
    isoforge_status set_from_order_4(const Limb* pair, const Limb* step_before);

    // From a squared point, which is lost, to the two x-only halves of its image.
    void map(Limb* images, ThetaView<Limb> point) const;
    // Two curves in a row.
    void codomain(Limb* curves) const;
    [[nodiscard]] Mask is_kani_split() const { return vanishes_.data()[0]; }

private:
    enum Quad : std::size_t { last_scale, scale_before, null, quads };

    [[nodiscard]] ThetaView<Limb> quad(Quad which) { return quad_at(f_, constants_.data(), which); }
    [[nodiscard]] ThetaView<const Limb> quad(Quad which) const {
        return quad_at(f_, constants_.data(), which);
    }
    isoforge_status split(ThetaView<const Limb> dual);

    const Field& f_;
    std::vector<Limb> i_;
    SecretLimbs constants_;
    SecretLimbs vanishes_{splitting_count};  // a mask for each
    bool has_two_steps_ = false;
};

}  // namespace isoforge::core
