// Between Python's integers and ours. Whatever takes an integer accepts any object with __index__.
#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "host/library/integer/limbs.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge::python {

namespace nb = nanobind;

Integer to_integer(nb::handle value);
nb::object from_integer(const Integer& n);

// Writes value mod p, in as many limbs as p has.
void to_residue(core::Limb* residue, nb::handle value, std::span<const core::Limb> p);
nb::object from_limbs(std::span<const core::Limb> limbs);

// |n|, lowest byte first. Zero has one byte.
std::vector<std::uint8_t> bytes_of(const Integer& n);

}  // namespace isoforge::python

template <>
struct nanobind::detail::type_caster<isoforge::Integer> {
    NB_TYPE_CASTER(isoforge::Integer, const_name("int"))

    bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        if (!PyLong_Check(source.ptr())) return false;  // the package has called __index__, which may fail
        value = isoforge::python::to_integer(source);
        return true;
    }

    static handle from_cpp(const isoforge::Integer& n, rv_policy /*policy*/,
                           cleanup_list* /*cleanup*/) noexcept try {
        return isoforge::python::from_integer(n).release();
    } catch (python_error& error) {
        error.restore();
        return {};
    }
};
