// A run directory: the database run.sqlite, and a file that its one writer locks.
#pragma once

#include <filesystem>

#include "host/finder/campaign/store/database.hpp"
#include "host/finder/campaign/store/record.hpp"

namespace isoforge::campaign {

struct StoredRun {
    Job job;
    Note note;
    std::vector<Result> results;  // in any order, and they may overlap
    bool damaged = false;         // so that these are the records that are still sound
    bool running = false;
};

// These two may read while the run goes on. They throw InputError for a newer format.
// Nothing if the directory holds no run, or none whose job is still legible.
std::optional<Job> stored_job(const std::filesystem::path& directory);
// Throws InputError in that case.
StoredRun read_run(const std::filesystem::path& directory);

class RunWriter {
public:
    // Makes the directory or reads it into `earlier`, and rebuilds a damaged database. It refuses a directory
    // that is in use, or holds another job or a newer format, before it changes anything.
    RunWriter(const std::filesystem::path& directory, const Job& job, StoredRun& earlier);

    // Stores all or nothing. After Database::Busy the results are still the caller's; after any other
    // exception this writer is of no more use.
    void commit(std::vector<Result>& results, const Note& note);

private:
    struct Row {
        std::int64_t id;  // zero until it is written
        Result result;
    };

    void open();
    void rebuild(const StoredRun& run);
    void join(Result result);
    std::int64_t insert(const Result& result);

    std::filesystem::path file_;
    std::shared_ptr<std::FILE> lock_;
    Records records_;
    std::optional<Database> database_;
    std::int64_t last_id_ = 0;
    std::map<Position, Row> growing_;  // recent rows, by first position, which take in their neighbours
    unsigned commits_ = 0;
};

}  // namespace isoforge::campaign
