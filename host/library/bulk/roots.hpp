// Field's inversion and square roots, as statements of a program.
#pragma once

#include "host/library/builder/program_arithmetic.hpp"

namespace isoforge::core {

// Each of these takes a power or two. r may be a.
struct RootArithmetic : ProgramArithmetic {
    explicit RootArithmetic(const ProgramArithmetic& f) : ProgramArithmetic(f) {}

    void invert(Place* r, const Place* a) const;
    // The root that Field::sqrt() picks, and whether there is one.
    ProgramMask sqrt(Place* r, const Place* a) const;
    [[nodiscard]] ProgramMask is_square(const Place* a) const { return sqrt(element(), a); }
};

// A new variable that holds an element of the builder's field.
[[nodiscard]] Place* write_constant(const ProgramArithmetic& f, const Limb* value);

}  // namespace isoforge::core
