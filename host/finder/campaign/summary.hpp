// What one run directory holds. It is read as a stream, so the memory does not grow with the hits.
#pragma once

#include "host/finder/campaign/store/directory.hpp"
#include "host/finder/cheapest/work_list.hpp"
#include "host/finder/search/hit_spool.hpp"

namespace isoforge::campaign {

// For a search, the share and the time left of its progress are worked out from the sound records.
struct RunSummary : StoredRun {
    std::filesystem::path directory = {};
    driver::Coverage done = {};
    std::uint64_t hits = 0;  // each once; of a hunt, no more than it was asked for
    bool complete = false;
};

// Throws InputError if the directory holds no run that this release can read.
RunSummary summarize(const std::filesystem::path& directory);

// The hits of runs for one goal, each once. Shards give them as the undivided search does, and hunts one
// after the other.
search::HitSpool read_hits(std::span<const std::filesystem::path> directories);

// What the shards of a search for the cheapest primes have settled together, for as many primes as any was
// asked for.
cheapest::CheapestPrimes read_cheapest(std::span<const std::filesystem::path> directories, unsigned threads);

}  // namespace isoforge::campaign
