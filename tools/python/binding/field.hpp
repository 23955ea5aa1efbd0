#pragma once

#include <isoforge/curve.h>

#include "host/library/field/field.hpp"
#include "tools/python/binding/calls.hpp"
#include "tools/python/binding/integers.hpp"

namespace isoforge::python {

using Limbs = std::vector<core::Limb>;

// Python's field. An element is an integer in Fp, and a pair of them in Fp2, where an integer will also do.
// So will an element of GF(), or text as the command line or Sage prints it. What comes in is reduced modulo
// p.
class FieldObject {
public:
    using Pointer = std::shared_ptr<const core::Field>;

    // The same field twice: in the representation asked for, and in Montgomery's.
    FieldObject(Pointer field, Pointer montgomery)
        : field_(std::move(field)), montgomery_(std::move(montgomery)) {}

    const core::Field& montgomery() const { return *montgomery_; }
    FieldObject in_montgomery_form() const { return {montgomery_, montgomery_}; }
    const core::Field& operator*() const { return *field_; }
    const core::Field* operator->() const { return field_.get(); }

    // Plain residues: residue_limbs() of them.
    void read_residues(core::Limb* residues, nb::handle value) const;
    nb::object write_residues(const core::Limb* residues) const;

    // Elements, in the field's representation.
    Limbs read(nb::handle value) const;
    nb::object write(const core::Limb* element) const;

    // Points by x, with None for infinity.
    Limbs read_point(nb::handle x) const;
    nb::object write_point(const core::Limb* point) const;
    Limbs read_points(nb::handle xs) const;
    nb::list write_points(const Limbs& points) const;

    // Full points by (x, y), likewise. Reading does not check them.
    Limbs read_full_point(nb::handle xy) const;
    Limbs read_full_points(nb::handle list, std::size_t count) const;
    nb::object write_full_point(const core::Limb* point) const;

    // Curves by their coefficient. Reading throws if it is singular.
    Limbs read_curve(nb::handle coefficient) const;
    nb::object write_curve(const core::Limb* curve) const;

    // Runs work(field), which takes about so many field products, under the rules of calls.hpp.
    template <class Work>
    auto compute(double products, Work work) const {
        const double words = field_->residue_limbs() + 2;
        return python::compute(2 * words * words * products,
                               [field = field_, work = std::move(work)]() mutable { return work(*field); });
    }

private:
    Pointer field_;
    Pointer montgomery_;
};

// None, or "inf" as the command line prints it.
bool names_infinity(nb::handle x);

// Of an order or a degree. Call it with the GIL. Throws unless n is smooth.
std::vector<isoforge_prime_power> prime_powers_of(const Integer& n);

}  // namespace isoforge::python
