#pragma once

#include "host/finder/campaign/summary.hpp"

namespace isoforge::campaign {

struct MergedRuns {
    RunSpec spec;                                    // of the first
    std::vector<std::filesystem::path> directories;  // by shard or seed, for read_hits()
    std::vector<std::string> gaps;                   // in words; the hits are all there if there is none
    double share = 0;
    double seconds = 0;
};

// Joins the shards of one search, or hunts for one goal. Throws InputError, naming the runs that overlap or
// do not belong together.
MergedRuns merge(std::vector<RunSummary> runs);

}  // namespace isoforge::campaign
