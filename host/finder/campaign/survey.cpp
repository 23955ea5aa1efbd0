#include "host/finder/campaign/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "host/finder/campaign/hunt_agenda.hpp"
#include "host/finder/campaign/positions.hpp"
#include "host/finder/campaign/store/directory.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::campaign {
namespace {

using search::Exponents;

void survey_search(Survey& run, const std::vector<Result>& results) {
    for (const Result& result : results)
        std::ranges::transform(result.hits, std::back_inserter(run.hits), exponents_at);
    const search::Estimator estimator(run.job.goal.space);
    const std::vector<Span> gaps = run.done.gaps(spans_of(estimator, run.job.shard));
    const double done = candidates_in(estimator, run.done.spans());
    const double left = std::max(candidates_in(estimator, gaps), 1.0);
    run.complete = gaps.empty();
    run.note.share = run.complete ? 1 : done / (done + left);
    run.note.seconds_left = run.complete ? 0 : left / run.note.rate;
}

void survey_hunt(Survey& run, std::vector<Result>& results) {
    std::ranges::sort(results, {}, [](const Result& result) { return result.span.first; });
    std::set<Exponents> seen;
    for (const Result& result : results) {
        for (const Position& position : result.hits) {
            Integer m = finding_at(position).m;
            if (m == 0 || run.hits.size() == run.note.most_hits) continue;
            Exponents hit;
            for (const std::uint32_t prime : run.job.goal.space.primes)
                hit.push_back(remove_factor(m, prime));
            if (seen.insert(hit).second) run.hits.push_back(std::move(hit));
        }
    }
    run.complete = run.note.share == 1;
    if (run.damaged) run.note.share = 1.0 * run.hits.size() / run.note.most_hits;
}

// Of runs that may be merged, no two have the same.
std::uint64_t part_of(const Survey& run) {
    return run.job.kind == Job::hunt ? run.job.seed : run.job.shard.index;
}

void check_alike(const Survey& first, const Survey& run) {
    if (run.job.kind != first.job.kind || run.job.goal != first.job.goal) {
        throw InputError("{} holds {}, but {} holds {}; merge the runs of one space",
                         first.directory.string(), first.job.description(), run.directory.string(),
                         run.job.description());
    }
    if (run.job.shard.count != first.job.shard.count) {
        throw InputError("{} is shard {}/{} and {} is shard {}/{}: shards of different counts overlap",
                         first.directory.string(), first.job.shard.index, first.job.shard.count,
                         run.directory.string(), run.job.shard.index, run.job.shard.count);
    }
}

// The runs are in order.
std::vector<std::string> overlaps_of(std::span<const Survey> runs) {
    std::vector<std::string> overlaps;
    for (std::size_t i = 1; i < runs.size(); ++i) {
        const Job& job = runs[i].job;
        if (part_of(runs[i - 1]) != part_of(runs[i])) continue;
        overlaps.push_back(fmt::format(
            "{} and {} overlap: both {}", runs[i - 1].directory.string(), runs[i].directory.string(),
            job.kind == Job::hunt ? fmt::format("hunt from seed {}", job.seed)
                                  : fmt::format("hold shard {}/{}", job.shard.index, job.shard.count)));
    }
    return overlaps;
}

// The runs are in order.
std::vector<std::string> gaps_of(std::span<const Survey> runs) {
    const unsigned count = runs.front().job.shard.count;
    std::vector<std::string> gaps;
    unsigned next = 1;
    const auto missing_before = [&](unsigned index) {
        if (next + 1 == index) gaps.push_back(fmt::format("shard {}/{} is missing", next, count));
        if (next + 1 < index)
            gaps.push_back(fmt::format("shards {} to {} of {} are missing", next, index - 1, count));
        next = index + 1;
    };
    for (const Survey& run : runs) {
        missing_before(run.job.shard.index);
        if (run.complete) continue;
        gaps.push_back(
            fmt::format("{}{} is {}unfinished, at {:.3g}%", run.directory.string(),
                        count == 1 ? "" : fmt::format(" (shard {}/{})", run.job.shard.index, count),
                        run.damaged ? "damaged and " : "", 100 * run.note.share));
    }
    missing_before(count + 1);
    return gaps;
}

// The shards' numbers say that they tile the space. This makes sure of it.
bool cover_space(std::span<const Survey> runs) {
    const search::Space& space = runs.front().job.goal.space;
    Coverage all;
    for (const Survey& run : runs) {
        for (const Span& span : run.done.spans()) all.admit({span, {}});
    }
    return all.gaps({span_of(space, whole_region(space))}).empty();
}

}  // namespace

Survey survey(const std::filesystem::path& directory) {
    StoredRun stored = read_run(directory);
    Survey run{directory, stored.job, stored.note, {}, {}, false, stored.damaged, stored.running};
    std::vector<Result> results;
    for (Result& result : stored.results)
        std::ranges::move(run.done.admit(std::move(result)), std::back_inserter(results));
    run.job.kind == Job::search ? survey_search(run, results) : survey_hunt(run, results);
    return run;
}

Merged merge(std::vector<Survey> runs) {
    for (const Survey& run : runs) check_alike(runs.front(), run);
    std::ranges::sort(runs, {}, [](const Survey& run) { return std::pair(part_of(run), run.directory); });
    const Job& job = runs.front().job;
    Merged merged{job.goal, {}, gaps_of(runs)};
    if (std::vector<std::string> faults = overlaps_of(runs); !faults.empty()) {
        faults.insert(faults.end(), merged.gaps.begin(), merged.gaps.end());
        throw InputError("give each run once:\n  {}", fmt::join(faults, "\n  "));
    }
    if (job.kind == Job::search && merged.gaps.empty() && !cover_space(runs))
        merged.gaps.emplace_back("the shards' edges do not meet; finish them all on one kind of machine");

    std::set<Exponents> seen;
    for (Survey& run : runs) {
        merged.seconds += run.note.seconds;
        merged.share += run.note.share / (job.kind == Job::hunt ? runs.size() : job.shard.count);
        for (Exponents& hit : run.hits) {
            if (job.kind == Job::search || seen.insert(hit).second) merged.hits.push_back(std::move(hit));
        }
    }
    if (merged.gaps.empty()) merged.share = 1;
    if (job.kind == Job::search) {
        std::ranges::sort(merged.hits);
        merged.hits.erase(std::unique(merged.hits.begin(), merged.hits.end()), merged.hits.end());
    }
    return merged;
}

}  // namespace isoforge::campaign
