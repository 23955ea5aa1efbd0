#include "host/toolkit/curves/montgomery_model.hpp"

#include <isoforge/error.hpp>
#include <optional>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge {
namespace {

using core::Limb;
using Value = std::vector<Limb>;

// Moving a root r to 0 gives y^2 = x^3 + (a + 3r) x^2 + (3r^2 + 2ar + c) x. The scale must square to that
// linear coefficient, or to its negative.
std::optional<MontgomeryModel> model_at(const core::Field& f, const Limb* a, const Limb* c, const Value& root,
                                        bool is_imaginary) {
    Value quadratic(f.limbs()), linear(f.limbs()), scale(f.limbs());
    f.mul_small(quadratic.data(), root.data(), 3);
    f.add(quadratic.data(), quadratic.data(), a);
    f.add(linear.data(), quadratic.data(), a);
    f.mul(linear.data(), linear.data(), root.data());
    f.add(linear.data(), linear.data(), c);
    if (is_imaginary) f.negate(linear.data(), linear.data());
    if (f.equal(linear.data(), f.one()) != 0) {
        f.copy(scale.data(), f.one());
    } else if (f.sqrt(scale.data(), linear.data()) == 0) {
        return std::nullopt;
    }
    Value coefficient(f.limbs());
    f.invert(coefficient.data(), scale.data());
    f.mul(coefficient.data(), coefficient.data(), quadratic.data());
    return MontgomeryModel{coefficient, root, scale, is_imaginary};
}

}  // namespace

MontgomeryModel montgomery_model(const core::Field& f, const Limb* a, const Limb* c) {
    // The roots are 0 and -a/2 +- sqrt(a^2/4 - c).
    Value half(f.limbs()), offset(f.limbs());
    f.halve(half.data(), a);
    f.sqr(offset.data(), half.data());
    f.sub(offset.data(), offset.data(), c);
    if ((f.is_zero(c) | f.is_zero(offset.data())) != 0) throw Error(ISOFORGE_SINGULAR_CURVE);
    const Value zero(f.zero(), f.zero() + f.limbs());
    if (auto model = model_at(f, a, c, zero, false)) return *model;

    const bool has_three_roots = f.sqrt(offset.data(), offset.data()) != 0;
    for (int sign = 0; has_three_roots && sign < 2; ++sign) {
        Value root(f.limbs());
        f.sub(root.data(), offset.data(), half.data());
        if (auto model = model_at(f, a, c, root, false)) return *model;
        f.negate(offset.data(), offset.data());
    }
    std::optional<MontgomeryModel> model = model_at(f, a, c, zero, true);
    if (!model) {
        throw InputError(
            "y^2 = x^3 + A x^2 + c x has no Montgomery model over this field, since neither c nor -c nor "
            "A^2 - 4c is a square");
    }
    model->has_three_roots = has_three_roots;
    return *model;
}

}  // namespace isoforge
