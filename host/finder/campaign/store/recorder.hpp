#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/finder/campaign/store/directory.hpp"

namespace isoforge::campaign {

// Commits a run's results every second, on a thread of its own, so that no worker waits for the disk. Once a
// commit has failed, every call throws.
class Recorder {
public:
    // As RunWriter's.
    Recorder(const std::filesystem::path& directory, const Job& job, StoredRun& earlier);
    // Saves what it can.
    ~Recorder();

    // Waits only if the disk has fallen far behind.
    void add(const Result& result);
    void set_note(const Note& note);

    // Returns when all is on the disk. Nothing may be added after it.
    void close();

private:
    void keep_committing();
    void stop();
    void check() const;

    RunWriter writer_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Result> pending_;
    std::size_t pending_hits_ = 0;
    Note note_;
    bool closing_ = false;
    std::string failure_;
    std::thread thread_{&Recorder::keep_committing, this};
};

}  // namespace isoforge::campaign
