#include "host/finder/campaign/summary.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "host/finder/hunt/finding.hpp"

namespace isoforge::campaign {
namespace {

// Values of m under keys that order them. Of equal ones, only that with the least key counts. Sorting finds
// those in fixed memory, which a set would not.
class DistinctHits {
public:
    DistinctHits(const search::Space& space, std::size_t key_bytes)
        : m_bytes_((space.max_bits + 7) / 8), key_bytes_(key_bytes), by_m_(m_bytes_ + key_bytes) {}

    // The m has its highest byte first.
    void add(std::string_view key, std::string_view m) {
        by_m_.push_back(std::string(m_bytes_ - std::min(m_bytes_, m.size()), 0).append(m).append(key));
    }

    std::uint64_t count() {
        std::uint64_t distinct = 0;
        for_each_distinct([&](std::string_view) { ++distinct; });
        return distinct;
    }

    void for_each_in_order(const std::function<void(std::string_view m)>& visit) {
        driver::RecordList by_key(key_bytes_ + m_bytes_);
        for_each_distinct([&](std::string_view record) {
            by_key.push_back(std::string(record.substr(m_bytes_)).append(record.substr(0, m_bytes_)));
        });
        by_key.sort();
        by_key.for_each([&](std::string_view record) { visit(record.substr(key_bytes_)); });
    }

private:
    void for_each_distinct(const std::function<void(std::string_view record)>& visit) {
        driver::RecordList by_m = std::move(by_m_);
        by_m.sort();
        std::string last;
        by_m.for_each([&](std::string_view record) {
            if (record.substr(0, m_bytes_) != last) visit(record);
            last = record.substr(0, m_bytes_);
        });
    }

    std::size_t m_bytes_, key_bytes_;
    driver::RecordList by_m_;
};

StoredRun read_findings(const std::filesystem::path& directory, DistinctHits& hits) {
    return read_run(directory, [&](const SpanHits& found) {
        for (const std::string_view position : found.hits) {
            if (const std::string_view m = hunt::Finding::bytes_of_m(position); !m.empty())
                hits.add(position.substr(0, hunt::Finding::key_bytes), m);
        }
    });
}

RunSummary summarize_hunt(const std::filesystem::path& directory, const search::Space& space) {
    DistinctHits hits(space, hunt::Finding::key_bytes);
    RunSummary run{read_findings(directory, hits), directory};
    run.hits = std::min(hits.count(), run.progress.most_hits);
    run.complete = run.progress.share == 1;
    if (run.damaged) run.progress.share = 1.0 * run.hits / run.progress.most_hits;
    return run;
}

RunSummary summarize_search(const std::filesystem::path& directory, const search::Space& space) {
    driver::Coverage coverage;
    std::uint64_t hits = 0;
    const StoredRun stored = read_run(directory, [&](const SpanHits& found) {
        for (const SpanHits& fresh : coverage.admit(found)) hits += fresh.hits.size();
    });
    const search::Estimator estimator(space);
    const std::vector<driver::Span> gaps = coverage.gaps(spans_of(estimator, stored.spec.shard));
    const double done = candidates_in(estimator, coverage.spans());
    const double left = std::max(candidates_in(estimator, gaps), 1.0);
    RunSummary run{stored, directory, std::move(coverage), hits, gaps.empty()};
    run.progress.share = run.complete ? 1 : done / (done + left);
    run.progress.seconds_left = run.complete ? 0 : left / run.progress.rate;
    return run;
}

search::HitSpool hits_of_hunts(std::span<const std::filesystem::path> directories,
                               const search::Space& space) {
    constexpr unsigned number_bytes = 8;
    DistinctHits all(space, number_bytes);
    std::uint64_t number = 0;
    for (const std::filesystem::path& directory : directories) {
        DistinctHits own(space, hunt::Finding::key_bytes);
        const std::uint64_t most = read_findings(directory, own).progress.most_hits;
        own.for_each_in_order([&, first = number](std::string_view m) {
            if (number - first < most) all.add(ByteWriter().fixed(number++, number_bytes).bytes, m);
        });
    }
    search::HitSpool hits(space, search::HitSpool::Order::as_added);
    all.for_each_in_order(
        [&](std::string_view m) { hits.add(hunt::exponents_of(hunt::m_from_bytes(m), space)); });
    return hits;
}

search::HitSpool hits_of_shards(std::span<const std::filesystem::path> directories,
                                const search::Space& space) {
    search::HitSpool hits(space, search::HitSpool::Order::by_exponents);
    driver::Coverage coverage;
    for (const std::filesystem::path& directory : directories) {
        read_run(directory, [&](const SpanHits& found) {
            for (const SpanHits& fresh : coverage.admit(found)) hits.add_positions(fresh.hits);
        });
    }
    return hits;
}

// Each shell lists the primes of those before it again. A prime takes long to find, so they are few.
search::HitSpool hits_of_shells(std::span<const std::filesystem::path> directories,
                                const search::Space& space) {
    std::set<search::Exponents> distinct;
    for (const std::filesystem::path& directory : directories) {
        read_run(directory, [&](const SpanHits& found) {
            for (const std::string_view position : found.hits)
                distinct.insert(cheapest::FoundPrime::at(position).m);
        });
    }
    search::HitSpool hits(space, search::HitSpool::Order::as_added);
    for (const search::Exponents& m : distinct) hits.add(m);
    return hits;
}

RunSummary summarize_cheapest(const std::filesystem::path& directory, const search::Space& space) {
    RunSummary run{read_run(directory, [](const SpanHits&) {}), directory};
    run.hits = hits_of_shells({&directory, 1}, space).size();
    run.complete = run.progress.share == 1 && !run.damaged;
    return run;
}

}  // namespace

RunSummary summarize(const std::filesystem::path& directory) {
    const RunSpec spec = required_spec(directory);
    if (spec.kind == RunSpec::cheapest) return summarize_cheapest(directory, spec.goal.space);
    return (spec.kind == RunSpec::hunt ? summarize_hunt : summarize_search)(directory, spec.goal.space);
}

search::HitSpool read_hits(std::span<const std::filesystem::path> directories) {
    const RunSpec spec = required_spec(directories.front());
    if (spec.kind == RunSpec::cheapest) return hits_of_shells(directories, spec.goal.space);
    return (spec.kind == RunSpec::hunt ? hits_of_hunts : hits_of_shards)(directories, spec.goal.space);
}

cheapest::CheapestPrimes read_cheapest(std::span<const std::filesystem::path> directories, unsigned threads) {
    cheapest::PrimeLimits limits;
    for (const std::filesystem::path& directory : directories) {
        const std::uint64_t asked = read_run(directory, [](const SpanHits&) {}).progress.most_hits;
        if (asked <= cheapest::PrimeLimits::most_primes)
            limits.top = std::max<std::size_t>(limits.top, asked);
    }
    cheapest::CheapestWorkList work(required_spec(directories.front()).prime_goal(), limits);
    for (const std::filesystem::path& directory : directories)
        read_run(directory, [&](const SpanHits& found) { work.finish({found}); });
    return work.result(threads);
}

}  // namespace isoforge::campaign
