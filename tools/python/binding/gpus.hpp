#pragma once

#include <nanobind/nanobind.h>

#include <stdexcept>

#include "tools/engines/engines.hpp"

namespace isoforge::python {

// At most `most` of the inventory that can be used, for the back end "cuda" or "auto". Each that is passed
// over gets a RuntimeWarning. Throws for "cuda" if none is left.
inline std::vector<gpu::DeviceInfo> gpus_for(const std::string& backend, const gpu::Inventory& among,
                                             std::size_t most = SIZE_MAX) {
    const auto [usable, passed_over, why_none] = usable_gpus(among, most);
    if (backend == "cuda" && usable.empty()) {
        throw std::runtime_error("backend='cuda' needs a GPU (" + why_none + "); use backend='cpu'");
    }
    for (const std::string& line : passed_over) {
        const nanobind::gil_scoped_acquire gil;
        if (PyErr_WarnEx(PyExc_RuntimeWarning, line.c_str(), 1) != 0) nanobind::raise_python_error();
    }
    return usable;
}

// Likewise among all that are visible, or none for "cpu".
inline std::vector<gpu::DeviceInfo> gpus_for(const std::string& backend) {
    if (backend == "cpu") return {};
    return gpus_for(backend, gpu_inventory());
}

}  // namespace isoforge::python
