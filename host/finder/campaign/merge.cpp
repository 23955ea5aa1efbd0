#include "host/finder/campaign/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::campaign {
namespace {

// Of runs that may be merged, no two have the same.
std::pair<std::uint64_t, hunt::Sampling> part_of(const RunSummary& run) {
    return {run.spec.kind == RunSpec::hunt ? run.spec.seed : run.spec.shard.index, run.spec.sampling};
}

void check_alike(const RunSummary& first, const RunSummary& run) {
    if (run.spec.kind != first.spec.kind || run.spec.goal != first.spec.goal ||
        run.spec.two_powers != first.spec.two_powers) {
        throw InputError("{} holds {}, but {} holds {}; merge the runs of one space",
                         first.directory.string(), first.spec.description(), run.directory.string(),
                         run.spec.description());
    }
    if (run.spec.shard.count != first.spec.shard.count) {
        throw InputError("{} is shard {}/{} and {} is shard {}/{}: shards of different counts overlap",
                         first.directory.string(), first.spec.shard.index, first.spec.shard.count,
                         run.directory.string(), run.spec.shard.index, run.spec.shard.count);
    }
}

// The runs are in order.
std::vector<std::string> overlaps_of(std::span<const RunSummary> runs) {
    std::vector<std::string> overlaps;
    for (std::size_t i = 1; i < runs.size(); ++i) {
        const RunSpec& spec = runs[i].spec;
        if (part_of(runs[i - 1]) != part_of(runs[i])) continue;
        overlaps.push_back(fmt::format(
            "{} and {} overlap: both {}", runs[i - 1].directory.string(), runs[i].directory.string(),
            spec.kind == RunSpec::hunt
                ? fmt::format("hunt from seed {}", spec.seed)
                : fmt::format("hold shard {}/{}", spec.shard.index, spec.shard.count)));
    }
    return overlaps;
}

// The runs are in order.
std::vector<std::string> gaps_of(std::span<const RunSummary> runs) {
    const unsigned count = runs.front().spec.shard.count;
    std::vector<std::string> gaps;
    unsigned next = 1;
    const auto missing_before = [&](unsigned index) {
        if (next + 1 == index) gaps.push_back(fmt::format("shard {}/{} is missing", next, count));
        if (next + 1 < index)
            gaps.push_back(fmt::format("shards {} to {} of {} are missing", next, index - 1, count));
        next = index + 1;
    };
    for (const RunSummary& run : runs) {
        missing_before(run.spec.shard.index);
        if (run.complete) continue;
        gaps.push_back(
            fmt::format("{}{} is {}unfinished, at {:.3g}%", run.directory.string(),
                        count == 1 ? "" : fmt::format(" (shard {}/{})", run.spec.shard.index, count),
                        run.damaged ? "damaged and " : "", 100 * run.progress.share));
    }
    missing_before(count + 1);
    return gaps;
}

// The shards' numbers say that they tile the space. This makes sure of it.
bool cover_space(std::span<const RunSummary> runs) {
    const search::Space& space = runs.front().spec.goal.space;
    driver::Coverage all;
    for (const RunSummary& run : runs) {
        for (const driver::Span& span : run.done.spans()) all.admit({span, {}});
    }
    return all.gaps({span_of(space, whole_region(space))}).empty();
}

}  // namespace

MergedRuns merge(std::vector<RunSummary> runs) {
    for (const RunSummary& run : runs) check_alike(runs.front(), run);
    std::ranges::sort(runs, {}, [](const RunSummary& run) { return std::pair(part_of(run), run.directory); });
    const RunSpec& spec = runs.front().spec;
    MergedRuns merged{spec, {}, gaps_of(runs)};
    if (std::vector<std::string> faults = overlaps_of(runs); !faults.empty()) {
        faults.insert(faults.end(), merged.gaps.begin(), merged.gaps.end());
        throw InputError("give each run once:\n  {}", fmt::join(faults, "\n  "));
    }
    if (spec.kind == RunSpec::search && merged.gaps.empty() && !cover_space(runs))
        merged.gaps.emplace_back("the shards' edges do not meet; finish them all on one kind of machine");

    for (const RunSummary& run : runs) {
        merged.directories.push_back(run.directory);
        merged.seconds += run.progress.seconds;
        merged.share += run.progress.share / (spec.kind == RunSpec::hunt ? runs.size() : spec.shard.count);
    }
    if (merged.gaps.empty()) merged.share = 1;
    return merged;
}

}  // namespace isoforge::campaign
