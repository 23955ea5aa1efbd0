// A GPU in C++, over <isoforge/device.h>. Link with libisoforge-cuda.
#pragma once

#include <isoforge/device.h>

#include <isoforge/batch.hpp>

namespace isoforge {

[[nodiscard]] inline std::uint32_t device_count() {
    std::uint32_t count = 0;
    throw_if_failed(isoforge_device_count(&count));
    return count;
}

[[nodiscard]] inline Device open_device(std::uint32_t ordinal = 0) {
    isoforge_device* device = nullptr;
    throw_if_failed(isoforge_device_open(&device, ordinal));
    return {device, isoforge_device_close};
}

}  // namespace isoforge
