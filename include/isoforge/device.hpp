// A GPU in C++, over <isoforge/device.h>. Link with libisoforge-cuda.
#pragma once

#include <isoforge/device.h>

#include <array>
#include <isoforge/batch.hpp>
#include <string>

namespace isoforge {

[[nodiscard]] inline std::uint32_t device_count() {
    std::uint32_t count = 0;
    throw_if_failed(isoforge_device_count(&count));
    return count;
}

// Why a GPU cannot be opened and what to do about it, or an empty string.
[[nodiscard]] inline std::string why_device_unusable(std::uint32_t ordinal = 0) {
    std::array<char, 512> reason{};
    static_cast<void>(isoforge_device_check(reason.data(), reason.size(), ordinal));
    return reason.data();
}

[[nodiscard]] inline Device open_device(std::uint32_t ordinal = 0) {
    isoforge_device* device = nullptr;
    if (const isoforge_status status = isoforge_device_open(&device, ordinal); status != ISOFORGE_OK) {
        const std::string reason = why_device_unusable(ordinal);
        throw reason.empty() ? Error(status) : Error(status, reason);
    }
    return {device, isoforge_device_close};
}

}  // namespace isoforge
