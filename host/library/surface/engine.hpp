// The work that a chain repeats, on two points at once, in the field or across vector lanes.
//
// An engine keeps elements in octets, whose layout is its own. An octet is two quads:
//   a pair        (U | V)                    two squared theta points
//   a step        (scale | null)             as from theta_step(), with the null point of the codomain
//   reciprocals   (1/squared null | 1/null)  for doubling
//   four halves   (X | Y) (Z | T)            Jacobian; a quad runs through the halves of U, then those of V
//   two charts    (ax | bx) (az | bz)        each chart in the places of both its halves
#pragma once

#include <isoforge/batch.h>

#include <memory>

#include "host/library/field/field.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

inline constexpr std::size_t octet_elements = 8;

// What a step shows of its kernel and its codomain.
struct StepFindings {
    Mask has_zero_in_dual;
    Mask has_zero_in_null;
    Mask is_untested;  // for isotropy
    Mask is_isotropic;
};

// Octets and scratch start on a cache line. An output may be the input of its own kind, and a pair may
// replace four halves. Nothing allocates or branches on a value, and threads share an engine.
class ThetaEngine {
public:
    virtual ~ThetaEngine() = default;

    [[nodiscard]] virtual const char* name() const = 0;
    [[nodiscard]] virtual std::size_t octet_limbs() const = 0;
    [[nodiscard]] virtual std::size_t scratch_limbs() const = 0;

    // Between an octet and eight elements of the field in a row.
    virtual void load(Limb* octet, const Limb* elements) const = 0;
    virtual void store(Limb* elements, const Limb* octet, Scratch scratch) const = 0;

    virtual void double_halves(Limb* r, const Limb* halves, Scratch scratch) const = 0;
    // embed_halves() of both points, which push() then takes through the gluing.
    virtual void embed(Limb* pair, const Limb* halves, const Limb* charts, Scratch scratch) const = 0;

    virtual StepFindings find_step(Limb* step, const Limb* pair, Scratch scratch) const = 0;
    virtual void push(Limb* r, const Limb* pair, const Limb* step) const = 0;
    // For the codomain of a step. Returns whether the squared null point has a zero.
    virtual Mask find_reciprocals(Limb* reciprocals, const Limb* step) const = 0;
    virtual void double_pair(Limb* r, const Limb* pair, const Limb* reciprocals) const = 0;
};

// The field is an Fp2, and outlives the engine.
std::unique_ptr<ThetaEngine> make_field_theta_engine(const Field& f);
// Null if the processor lacks these lanes, or the prime is too long for them.
std::unique_ptr<ThetaEngine> make_lane_theta_engine(const Field& f, isoforge_lanes lanes);

}  // namespace isoforge::core
