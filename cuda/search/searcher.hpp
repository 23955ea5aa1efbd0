#pragma once

#include <span>

#include "cuda/runtime/devices.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::search {

inline constexpr std::size_t default_suspect_capacity = 1 << 20;

// Several searchers for each GPU, so that one lays out a region or confirms hits while another's kernel runs.
// The first ones are one for each GPU, in order.
// A launch that finds more than `suspect_capacity` suspects is run again in parts.
Searchers gpu_searchers(Method method, std::span<const gpu::DeviceInfo> devices,
                        std::size_t suspect_capacity = default_suspect_capacity);

}  // namespace isoforge::search
