// The records of a run directory. Each stands alone: a mark, its kind, its length, its contents and a CRC-32.
// Each fits in one page of the database too, so it can be found in the file even when SQLite no longer can.
#pragma once

#include <limits>
#include <optional>

#include "host/finder/campaign/run_spec.hpp"
#include "host/finder/driver/coverage.hpp"

namespace isoforge::campaign {

using driver::SpanHits;

inline constexpr unsigned run_format = 2;  // the newest

// How a run was going at its last commit.
struct RunProgress {
    double seconds = 0;  // of all its starts
    double rate = 0;     // candidates or tries a second, in the last one
    double share = 0;
    double seconds_left = std::numeric_limits<double>::infinity();
    std::uint64_t most_hits = UINT64_MAX;  // that any start of a hunt was asked for
};

// The records of one run. Their checksums take in its spec, so those of another never pass.
class Records {
public:
    static constexpr std::string_view mark = "isoforge";

    explicit Records(const RunSpec& spec);

    static std::string of(const RunSpec& spec);
    std::string of(const RunProgress& progress) const;
    std::string of(const SpanHits& found) const;

    // Cuts a span into parts that each fit in a record.
    static std::vector<SpanHits> parts_of(const SpanHits& whole);

    // Each reads the record that starts these bytes, if it is sound and of that kind.
    static std::optional<std::uint64_t> format_in(std::string_view bytes);
    static std::optional<RunSpec> spec_in(std::string_view bytes);
    std::optional<RunProgress> progress_in(std::string_view bytes) const;
    std::optional<SpanHits> span_in(std::string_view bytes) const;

private:
    std::uint32_t salt_;
};

}  // namespace isoforge::campaign
