#pragma once

#include <string>
#include <vector>

namespace isoforge::bench {

struct SimulatedRun {
    double threads;
    double instructions;  // PTX, in all kernels, counting every lane of a warp whether it is idle or not
};

// Runs `isoforge`, from beside this program, under the simulator that this program is running under. The
// simulator writes its counts only when a process ends.
SimulatedRun simulate_isoforge(const std::string& arguments);

}  // namespace isoforge::bench
