// The programs of the library's own formulas, whose columns <isoforge/program.h> lists.
#pragma once

#include <isoforge/curve.h>

#include "host/library/builder/program_arithmetic.hpp"
#include "host/library/curve/formulas.hpp"

namespace isoforge::core {

void write_ladder(const ProgramArithmetic& f, std::size_t bits);
void write_ladder3(const ProgramArithmetic& f, std::size_t bits);
void write_chain(const ProgramArithmetic& f, std::span<const isoforge_prime_power> degree,
                 std::size_t points);

inline void output_point(const ProgramArithmetic& f, PointView<const Place> p) {
    f.builder().output_quotient(*p.x, *p.z);
    f.builder().output(f.is_zero(p.z).place());
}

}  // namespace isoforge::core
