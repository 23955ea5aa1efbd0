// The library walks from Montgomery curves, but over Fp it may arrive at y^2 = x^3 + a x^2 + c x with no such
// model. This leads from any curve of that form back to one that it can walk from. It is for public curves.
#pragma once

#include <vector>

#include "host/library/field/field.hpp"

namespace isoforge {

// In t = (x - root) / scale, the curve or its twist is y^2 = t^3 + coefficient t^2 + t, or else it is
// y^2 = t^3 + coefficient t^2 - t over Fp. That one is the Montgomery curve of i * coefficient over Fp2, in
// the coordinate i * t.
struct MontgomeryModel {
    std::vector<core::Limb> coefficient, root, scale;
    bool is_imaginary = false;
    bool has_three_roots = false;

    // An isogeny from an imaginary model has a codomain and images that are all imaginary, so that c = -1
    // again, or all real. Its degree is odd or twice that, as no point of order 4 has its x in Fp.
    [[nodiscard]] bool has_imaginary_codomain(bool is_degree_even) const {
        return is_imaginary && !(is_degree_even && has_three_roots);
    }
};

// Throws if the curve is singular, or has no model even over Fp2. Every codomain of a chain has one.
MontgomeryModel montgomery_model(const core::Field& f, const core::Limb* a, const core::Limb* c);

}  // namespace isoforge
