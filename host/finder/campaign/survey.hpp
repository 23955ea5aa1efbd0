// What run directories hold, for `status`, `merge` and `moduli`.
#pragma once

#include <filesystem>
#include <span>

#include "host/finder/campaign/store/record.hpp"

namespace isoforge::campaign {

struct Survey {
    std::filesystem::path directory;
    Job job;
    Note note;  // for a search, the share and the time left are worked out from the sound records
    Coverage done;
    std::vector<search::Exponents>
        hits;  // each once; a hunt's in its order, and no more than it was asked for
    bool complete = false;
    bool damaged = false;
    bool running = false;
};

// Throws InputError if the directory holds no run that this release can read.
Survey survey(const std::filesystem::path& directory);

struct Merged {
    hunt::Goal goal;
    std::vector<search::Exponents> hits;  // as an undivided search gives them; of hunts, one after the other
    std::vector<std::string> gaps;        // in words; the hits are all there if there is none
    double share = 0;
    double seconds = 0;
};

// Joins the shards of one search, or hunts for one goal. Throws InputError, naming the runs that overlap or
// do not belong together.
Merged merge(std::vector<Survey> runs);

}  // namespace isoforge::campaign
