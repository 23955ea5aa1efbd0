#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/finder/campaign/store/directory.hpp"

namespace isoforge::campaign {

// Commits a run's finished spans every second, on a thread of its own, so that no worker waits for the disk.
// Once a commit has failed, every call throws.
class Recorder {
public:
    // The writer has resumed, and is the recorder's from now on.
    Recorder(RunWriter& writer, const RunProgress& progress) : writer_(writer), progress_(progress) {}
    // Saves what it can.
    ~Recorder() { stop(); }

    // Waits only if the disk has fallen far behind.
    void add(const SpanHits& found);
    void set_progress(const RunProgress& progress);

    // Returns when all is on the disk. Nothing may be added after it.
    void close();

private:
    void keep_committing();
    void stop();
    void check() const;

    RunWriter& writer_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<SpanHits> pending_;
    std::size_t pending_bytes_ = 0;
    RunProgress progress_;
    bool closing_ = false;
    std::exception_ptr failure_;
    std::thread thread_{&Recorder::keep_committing, this};
};

}  // namespace isoforge::campaign
