#include "host/finder/campaign/store/recorder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace isoforge::campaign {
namespace {

constexpr std::size_t most_pending_hits = 1 << 20;  // under a second of writing

}  // namespace

Recorder::Recorder(const std::filesystem::path& directory, const Job& job, StoredRun& earlier)
    : writer_(directory, job, earlier), note_(earlier.note) {}

Recorder::~Recorder() { stop(); }

void Recorder::add(const Result& result) {
    std::unique_lock lock(mutex_);
    if (pending_hits_ >= most_pending_hits) changed_.notify_all();
    changed_.wait(lock, [&] { return pending_hits_ < most_pending_hits || !failure_.empty(); });
    check();
    pending_.push_back(result);
    pending_hits_ += result.hits.size();
}

void Recorder::set_note(const Note& note) {
    const std::scoped_lock lock(mutex_);
    check();
    note_ = note;
}

void Recorder::close() {
    stop();
    check();
}

void Recorder::keep_committing() {
    constexpr int last_tries = 10;
    std::vector<Result> results;
    std::unique_lock lock(mutex_);
    for (int tries_left = last_tries; tries_left > 0 && failure_.empty();) {
        changed_.wait_for(lock, std::chrono::seconds(1),
                          [&] { return closing_ || pending_hits_ >= most_pending_hits; });
        std::ranges::move(std::exchange(pending_, {}), std::back_inserter(results));
        pending_hits_ = 0;
        const Note note = note_;
        const bool is_last = closing_;
        changed_.notify_all();
        lock.unlock();
        std::string failure;
        try {
            writer_.commit(results, note);
            if (is_last) return;
        } catch (const Database::Busy& error) {
            // A slow reader must not end a run of days.
            if (is_last && --tries_left == 0) failure = error.what();
        } catch (const std::exception& error) {
            failure = error.what();
        }
        lock.lock();
        failure_ = failure;
    }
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

void Recorder::check() const {
    if (failure_.empty()) return;
    throw std::runtime_error("cannot save " + failure_ +
                             ". What was saved before is safe: make room or mend the cause, and run the same "
                             "command again");
}

}  // namespace isoforge::campaign
