// The sizes that shape a GPU's work. None of them changes a result.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace isoforge::gpu {

inline constexpr const char* tuning_variable = "ISOFORGE_GPU_TUNING";

struct Tuning {
    unsigned search_streams = 4;  // one lays out a sweep or confirms hits while another's kernel runs
    unsigned search_warps = 0;    // on a multiprocessor, which the walk's stacks must leave room for
    unsigned search_list_kb = 0;  // for the numbers of a sweep's heads, and as much for its seeds
    unsigned search_walk = 4096;  // the most steps in a task
    unsigned search_anchor_cost = 9, search_survivor_cost = 200;  // search::SieveCosts, by counting PTX
    unsigned hunt_streams = 2;
    unsigned hunt_block_warps = 0, batch_block_warps = 0;  // zero asks the occupancy calculator
    unsigned batch_chunk_kb = 0;    // 8 MB take about 150 us on the bus, which hides their launches
    unsigned batch_scratch_kb = 0;  // enough for a level of an inversion to fill the GPU

    // For a GPU with this memory, and multiprocessors that hold so many blocks.
    static constexpr Tuning suited_to(std::size_t memory_bytes, unsigned most_blocks) {
        const auto kilobytes = [=](std::size_t most_megabytes, std::size_t share) {
            return static_cast<unsigned>(
                std::clamp<std::size_t>(memory_bytes / share >> 10, 1, most_megabytes << 10));
        };
        Tuning tuning;
        tuning.search_streams = std::clamp<std::size_t>(memory_bytes >> 30, 2, tuning.search_streams);
        tuning.search_warps = most_blocks * 3 / 4;
        tuning.search_list_kb = kilobytes(32, 128);
        tuning.batch_chunk_kb = kilobytes(8, 128);
        tuning.batch_scratch_kb = kilobytes(1024, 16);
        return tuning;
    }

    // With settings such as "search_streams=2,search_warps=16". Throws std::invalid_argument.
    [[nodiscard]] Tuning with(std::string_view settings) const;
};

using TuningMember = unsigned Tuning::*;

struct TuningSetting {
    const char* name;
    TuningMember value;
    unsigned least, most;
};

inline constexpr std::array<TuningSetting, 11> tuning_settings{{
    {"search_streams", &Tuning::search_streams, 1, 16},
    {"search_warps", &Tuning::search_warps, 1, 64},
    {"search_list_kb", &Tuning::search_list_kb, 1, 1 << 18},
    {"search_walk", &Tuning::search_walk, 1, 4096},
    {"search_anchor_cost", &Tuning::search_anchor_cost, 1, 1000},
    {"search_survivor_cost", &Tuning::search_survivor_cost, 1, 10000},
    {"hunt_streams", &Tuning::hunt_streams, 1, 16},
    {"hunt_block_warps", &Tuning::hunt_block_warps, 0, 4},
    {"batch_block_warps", &Tuning::batch_block_warps, 0, 4},
    {"batch_chunk_kb", &Tuning::batch_chunk_kb, 1, 1 << 18},
    {"batch_scratch_kb", &Tuning::batch_scratch_kb, 1, 1 << 24},
}};

}  // namespace isoforge::gpu
