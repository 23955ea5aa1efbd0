#include "host/library/bulk/ready_made.hpp"
#include "host/library/bulk/roots.hpp"
#include "host/library/curve/ladders.hpp"

namespace isoforge::core {
namespace {

// ((A + 2) / 4 : 1), from the next input.
CurveView<Place> input_affine_curve(const ProgramArithmetic& f) {
    const Field& field = f.builder().field();
    std::vector<Limb> quarter(field.limbs());
    field.halve(quarter.data(), field.one());
    field.halve(quarter.data(), quarter.data());

    const CurveView<Place> curve{f.input(), f.small(1)};
    f.add(curve.a24, curve.a24, f.small(2));
    f.mul(curve.a24, curve.a24, write_constant(f, quarter.data()));
    const ProgramMask is_minus_two = f.is_zero(curve.a24);
    f.builder().fail_if((is_minus_two | f.equal(curve.a24, curve.c24)).place(), ISOFORGE_SINGULAR_CURVE);
    return curve;
}

PointView<Place> input_point(const ProgramArithmetic& f) { return {f.input(), f.small(1)}; }

}  // namespace

void write_ladder(const ProgramArithmetic& f, std::size_t bits) {
    const CurveView curve = input_affine_curve(f);
    const PointView p = input_point(f);
    const auto r = f.view<PointView>();
    xmul(f, r, p, ProgramScalar{f.builder(), bits}, curve, f.temporaries<6>(), Scale::affine);
    output_point(f, r);
}

void write_ladder3(const ProgramArithmetic& f, std::size_t bits) {
    const CurveView curve = input_affine_curve(f);
    const PointView p = input_point(f);
    const PointView q = input_point(f);
    const PointView difference = input_point(f);
    xmul_add(f, p, p, q, difference, ProgramScalar{f.builder(), bits}, curve, f.temporaries<8>(),
             Scale::affine);
    output_point(f, p);
}

}  // namespace isoforge::core
