#pragma once

#include "host/library/batch/lanes/lane_field.hpp"

namespace isoforge::core {

// The vector lanes as an arithmetic for the formulas: an element is a tile. It serves one thread.
class TileArithmetic {
public:
    using Word = Limb;
    using Condition = LaneMasks;

    // `spare` is a tile of its own.
    TileArithmetic(const LaneField& lanes, Limb* spare) : lanes_(lanes), spare_(spare) {}

    [[nodiscard]] std::size_t limbs() const { return lanes_.tile_words(); }
    void add(Limb* r, const Limb* a, const Limb* b) const { lanes_.add(r, a, b); }
    void sub(Limb* r, const Limb* a, const Limb* b) const { lanes_.sub(r, a, b); }
    void mul(Limb* r, const Limb* a, const Limb* b) const { lanes_.mul(r, a, b); }
    void sqr(Limb* r, const Limb* a) const { lanes_.sqr(r, a); }
    void add_sub(Limb* sum, Limb* difference, const Limb* a, const Limb* b) const {
        add(spare_, a, b);
        sub(difference, a, b);
        copy(sum, spare_);
    }
    void copy(Limb* r, const Limb* a) const { std::copy_n(a, limbs(), r); }

    void set_zero(Limb* r) const { std::fill_n(r, limbs(), 0); }
    void set_one(Limb* r) const { lanes_.set_one(r); }
    [[nodiscard]] LaneMasks is_zero(const Limb* a) const { return lanes_.is_zero(a); }
    void select(Limb* r, const Limb* a, const Limb* b, const LaneMasks& condition) const {
        lanes_.select(r, a, b, condition);
    }
    void swap_if(Limb* a, Limb* b, const LaneMasks& condition) const { lanes_.swap_if(a, b, condition); }

private:
    const LaneField& lanes_;
    Limb* spare_;
};

}  // namespace isoforge::core
