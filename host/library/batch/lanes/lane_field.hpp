// Fp or Fp2 on several elements at once. A tile holds one element in each lane: the real parts, then the
// imaginary parts. Tiles are aligned to lane_alignment, or follow one that is. Outputs may be inputs, and
// nothing here allocates or branches on a value.
#pragma once

#include <isoforge/batch.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "host/library/batch/lanes/lane_kernels.hpp"
#include "host/library/field/field.hpp"

namespace isoforge::core {

struct FreeAligned {
    void operator()(void* memory) const noexcept {
        ::operator delete(memory, std::align_val_t{lane_alignment});
    }
};

[[nodiscard]] inline Limb* allocate_aligned(std::size_t limbs) {
    return static_cast<Limb*>(::operator new(limbs * sizeof(Limb), std::align_val_t{lane_alignment}));
}

// A secret condition for each lane.
using LaneMasks = std::array<Mask, lane_alignment / sizeof(Limb)>;

class LaneField {
public:
    // Takes the lanes asked for, once they have agreed with `field` on a known answer. Throws Error.
    LaneField(const Field& field, isoforge_lanes lanes);

    [[nodiscard]] isoforge_lanes kind() const { return kernels_.kind; }
    [[nodiscard]] const char* name() const { return kernels_.name; }
    [[nodiscard]] std::size_t lanes() const { return kernels_.lanes; }
    [[nodiscard]] unsigned radix_bits() const { return modulus_.radix_bits; }
    [[nodiscard]] std::size_t limbs() const { return modulus_.limbs; }
    [[nodiscard]] std::size_t reduction_products() const { return limbs() * (limbs() - modulus_.shift); }
    [[nodiscard]] std::size_t tile_words() const { return degree_ * part_; }

    void add(Limb* r, const Limb* a, const Limb* b) const { on_parts(kernels_.add, r, a, b); }
    void sub(Limb* r, const Limb* a, const Limb* b) const { on_parts(kernels_.sub, r, a, b); }
    void mul(Limb* r, const Limb* a, const Limb* b) const {
        (degree_ == 1 ? kernels_.mul : kernels_.mul_quadratic)(modulus_, r, a, b);
    }
    void sqr(Limb* r, const Limb* a) const {
        (degree_ == 1 ? kernels_.sqr : kernels_.sqr_quadratic)(modulus_, r, a);
    }
    // Every lane of r = one lane of a, which is another tile.
    void broadcast(Limb* r, const Limb* a, std::size_t lane) const {
        for (std::size_t i = 0; i < tile_words(); i += lanes()) std::fill_n(r + i, lanes(), a[i + lane]);
    }
    void set_one(Limb* r) const;

    // Of the real part as a residue below p, or of the imaginary part if that is zero.
    [[nodiscard]] LaneMasks is_odd(const Limb* a) const;
    [[nodiscard]] LaneMasks is_zero(const Limb* a) const;
    // r = condition ? a : b.
    void select(Limb* r, const Limb* a, const Limb* b, const LaneMasks& condition) const {
        kernels_.select(r, a, b, condition.data(), degree_ * limbs());
    }
    void swap_if(Limb* a, Limb* b, const LaneMasks& condition) const {
        kernels_.swap_if(a, b, condition.data(), degree_ * limbs());
    }

    // Between a tile and up to lanes() elements, as little-endian residues below p. Other lanes become zero.
    void decode(Limb* r, const std::uint8_t* bytes, std::size_t count, std::size_t value_bytes) const;
    void encode(std::uint8_t* bytes, std::size_t count, std::size_t value_bytes, const Limb* a) const;

private:
    void on_parts(LaneKernels::Binary kernel, Limb* r, const Limb* a, const Limb* b) const {
        for (std::size_t at = 0; at < tile_words(); at += part_) kernel(modulus_, r + at, a + at, b + at);
    }
    void set_constants(const Field& field);
    [[nodiscard]] bool agrees_with(const Field& field) const;

    const LaneKernels& kernels_;
    unsigned degree_;
    std::size_t residue_bytes_;
    LaneModulus modulus_{};
    std::size_t part_ = 0;  // the 64-bit words of an Fp tile
    std::unique_ptr<Limb, FreeAligned> constants_;
    const Limb* r_squared_ = nullptr;
    const Limb* plain_one_ = nullptr;
};

}  // namespace isoforge::core
