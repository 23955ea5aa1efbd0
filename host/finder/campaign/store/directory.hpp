// A run directory: the database run.sqlite, and a file that its one writer locks.
#pragma once

#include <filesystem>

#include "host/finder/campaign/store/database.hpp"
#include "host/finder/campaign/store/record.hpp"
#include "host/finder/driver/work_list.hpp"

namespace isoforge::campaign {

struct StoredRun {
    RunSpec spec;
    RunProgress progress = {};
    bool damaged = false;  // so that only the records that are still sound were read
    bool running = false;
};

// These may read while the run goes on. They throw InputError for a newer format.
// Nothing if the directory holds no run, or none whose spec is still legible.
std::optional<RunSpec> stored_spec(const std::filesystem::path& directory);
// Throws InputError in that case.
RunSpec required_spec(const std::filesystem::path& directory);
// Passes each finished span to `visit`, in any order. They may overlap.
StoredRun read_run(const std::filesystem::path& directory, const driver::SpanVisitor& visit);

class RunWriter {
public:
    // Makes the directory, and locks it. It refuses one that is in use, or holds another run or a newer
    // format, before it changes anything.
    RunWriter(const std::filesystem::path& directory, const RunSpec& spec);

    // Call this once, first. It reads as read_run() does, and rebuilds a damaged database.
    StoredRun resume(const driver::SpanVisitor& visit);

    // Stores all or nothing. After Database::Busy the spans are still the caller's; after any other exception
    // this writer is of no more use.
    void commit(std::vector<SpanHits>& spans, const RunProgress& progress);

    // Whether the database has gone from under the writer.
    bool is_lost() const;

private:
    struct GrowingRow {
        std::int64_t id;  // zero until it is written
        SpanHits found;
    };

    void open();
    void rebuild(const RunProgress& progress);
    void join(SpanHits found);
    std::int64_t insert(const SpanHits& found);

    std::filesystem::path file_;
    RunSpec spec_;
    Records records_;
    std::shared_ptr<std::FILE> lock_;
    std::optional<Database> database_;
    std::int64_t last_id_ = 0;
    std::map<driver::Position, GrowingRow> growing_;  // recent rows, which take in their neighbours
    unsigned commits_ = 0;
};

}  // namespace isoforge::campaign
