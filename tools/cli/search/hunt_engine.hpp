#pragma once

#include <string>

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/hunter.hpp"
#include "tools/cli/support/backend.hpp"

namespace isoforge::cli {

struct HuntEngine {
    hunt::Hunters hunters;
    std::string description;
    double families_a_try = 0;  // as the model expects; zero where there is no model
};

// Without GPUs, it takes the CPU. A GPU first has to agree with the CPU on a small hunt.
HuntEngine make_hunt_engine(const hunt::Goal& goal, std::uint64_t seed, hunt::Sampling sampling,
                            const std::vector<gpu::DeviceInfo>& gpus, unsigned threads);

}  // namespace isoforge::cli
