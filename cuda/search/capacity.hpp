// How large a GPU's sweeps are. It needs no CUDA, so that the host's side of a search can be timed anywhere.
#pragma once

#include <functional>

#include "cuda/runtime/devices.hpp"
#include "host/finder/search/sweep.hpp"

namespace isoforge::search {

// How many warps a multiprocessor holds, if each has a stack of so many bytes.
using ResidentWarps = std::function<unsigned(std::size_t stack_bytes)>;

inline Capacity gpu_capacity(const Space& space, const gpu::DeviceInfo& device,
                             const ResidentWarps& warps_with) {
    const gpu::Tuning& tuning = device.tuning;
    const std::size_t words = (space.max_bits + 31) / 32;
    const auto warps = [&](unsigned slots) { return warps_with(slots * warp_slot_bytes(words)); };

    // A deeper stack makes longer walks, which share the cost of starting a task.
    unsigned slots = 6;
    while (slots > 2 && warps(slots) < tuning.search_warps) --slots;

    const std::size_t numbers = (std::size_t{tuning.search_list_kb} << 10) / (words * sizeof(std::uint32_t));
    const auto at_most = [=](unsigned bits) { return std::clamp<std::size_t>(numbers, 1024, 1U << bits); };
    constexpr std::size_t waves = 2;
    // Only the GPUs for data centres, sm_80, sm_90 and sm_100, have a double unit for every two lanes.
    const bool has_fast_doubles = device.capability % 10 == 0 && device.capability <= 100;
    return {.heads = at_most(Suspect::head_bits),
            .seeds = at_most(Suspect::seed_bits),
            .nodes = tuning.search_walk,
            .slots = slots,
            .lanes = waves * device.multiprocessors * warps(slots) * warp_lanes,
            .anchors_per_seed = 64,
            .costs = {.anchor = 1.0 * tuning.search_anchor_cost,
                      .survivor = 1.0 * tuning.search_survivor_cost,
                      .euclid = has_fast_doubles ? 250.0 : 5000.0}};
}

}  // namespace isoforge::search
