#include "host/finder/campaign/store/recorder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "host/finder/driver/cores.hpp"

namespace isoforge::campaign {
namespace {

// Enough that waiting for the disk is a small part of a commit. As much again is being written meanwhile.
constexpr std::size_t most_pending_bytes = 1 << 25;

}  // namespace

void Recorder::add(const SpanHits& found) {
    std::unique_lock lock(mutex_);
    if (pending_bytes_ >= most_pending_bytes) changed_.notify_all();
    changed_.wait(lock, [&] { return pending_bytes_ < most_pending_bytes || failure_; });
    check();
    pending_.push_back(found);
    pending_bytes_ += sizeof found + found.hits.byte_count();
}

void Recorder::set_progress(const RunProgress& progress) {
    const std::scoped_lock lock(mutex_);
    check();
    progress_ = progress;
}

void Recorder::close() {
    stop();
    check();
}

void Recorder::keep_committing() try {
    driver::let_thread_use_allowed_cores();
    std::vector<SpanHits> spans;
    for (int last_tries = 10;;) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::seconds(1),
                          [&] { return closing_ || pending_bytes_ >= most_pending_bytes; });
        std::ranges::move(std::exchange(pending_, {}), std::back_inserter(spans));
        pending_bytes_ = 0;
        const RunProgress progress = progress_;
        const bool is_last = closing_;
        changed_.notify_all();
        lock.unlock();
        try {
            writer_.commit(spans, progress);
            if (is_last) return;
        } catch (const Database::Busy&) {
            // A slow reader must not end a run of days.
            if (is_last && --last_tries == 0) throw;
        }
    }
} catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
}

void Recorder::stop() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
}

void Recorder::check() const try {
    if (failure_) std::rethrow_exception(failure_);
} catch (const std::runtime_error& error) {
    throw std::runtime_error(
        std::string("cannot save the run: ") + error.what() +
        (writer_.is_lost()
             ? ". Its directory was deleted or moved, with all that was saved; give --out the new place, or "
               "start afresh"
             : ". What was saved before is safe: make room or mend the cause, and run the same command "
               "again"));
}

}  // namespace isoforge::campaign
