#pragma once

#include <nanobind/nanobind.h>

#include "host/finder/moduli/shape.hpp"

namespace isoforge::python {

// For each, the arguments of the package's Modulus.
nanobind::list list_of_moduli(const std::vector<moduli::Shape>& shapes);

}  // namespace isoforge::python
