#pragma once

#include <span>

#include "host/finder/campaign/cluster/transport.hpp"

namespace isoforge::campaign {

// Joins the other ranks if mpirun or srun started several. Otherwise it returns null, and MPI is not loaded.
std::unique_ptr<Transport> join_ranks();

// The cores and the GPUs that one rank can reach, by names that hold for its whole machine.
struct RankResources {
    std::vector<std::string> cores;
    std::vector<std::string> gpus;
};

// One rank's part of them.
struct RankShare {
    std::size_t cores = 0;
    std::vector<std::size_t> gpus;  // indices into its RankResources::gpus
};

// Gives each core and GPU to one of the ranks that reach it, as evenly as it can.
RankShare allot(std::span<const RankResources> ranks, std::size_t own);

// The same among the ranks of this machine, who all call it, with the cores that this process is allowed.
RankShare share_node(Transport& transport, const std::vector<std::string>& gpus);

}  // namespace isoforge::campaign
