// The parts of isoforge._core. That module is private: the package checks its options and gives it its form.
#pragma once

#include <nanobind/nanobind.h>

namespace isoforge::python {

void bind_fields(nanobind::module_& module);
void bind_elements(nanobind::module_& module);
void bind_batches(nanobind::module_& module);
void bind_programs(nanobind::module_& module);
void bind_curves(nanobind::module_& module);
void bind_points(nanobind::module_& module);
void bind_protocols(nanobind::module_& module);
void bind_chains(nanobind::module_& module);
void bind_planners(nanobind::module_& module);
void bind_searches(nanobind::module_& module);
void bind_cheapest(nanobind::module_& module);
void bind_moduli(nanobind::module_& module);

}  // namespace isoforge::python
