// The records of a run directory. Each stands alone: a mark, its kind, its length, its contents and a CRC-32.
// Each fits in one page of the database too, so it can be found in the file even when SQLite no longer can.
#pragma once

#include <limits>
#include <optional>

#include "host/finder/campaign/coverage.hpp"
#include "host/finder/campaign/job.hpp"

namespace isoforge::campaign {

inline constexpr unsigned run_format = 1;

// How a run was going at its last commit.
struct Note {
    double seconds = 0;  // of all its sittings
    double rate = 0;     // candidates or tries a second, in the last one
    double share = 0;
    double seconds_left = std::numeric_limits<double>::infinity();
    std::uint64_t most_hits = UINT64_MAX;  // that a hunt was asked for
};

// The records of one job. Their checksums take in the job, so those of another never pass.
class Records {
public:
    static constexpr std::string_view mark = "isoforge";

    explicit Records(const Job& job);

    static std::string of(const Job& job);
    std::string of(const Note& note) const;
    std::string of(const Result& result) const;

    // Cuts a result into parts that each fit in a record.
    static std::vector<Result> parts_of(Result result);

    // Each reads the record that starts these bytes, if it is sound and of that kind.
    static std::optional<std::uint64_t> format_in(std::string_view bytes);
    static std::optional<Job> job_in(std::string_view bytes);
    std::optional<Note> note_in(std::string_view bytes) const;
    std::optional<Result> result_in(std::string_view bytes) const;

private:
    std::uint32_t salt_;
};

}  // namespace isoforge::campaign
