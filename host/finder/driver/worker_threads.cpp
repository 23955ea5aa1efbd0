#include "host/finder/driver/worker_threads.hpp"

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "host/finder/driver/cores.hpp"

namespace isoforge::driver {

WorkerThreads::WorkerThreads(const Workers& workers) : answers_(workers.size()) {
    try {
        for (const Worker& worker : workers)
            threads_.emplace_back(&WorkerThreads::work, this, threads_.size(), std::cref(worker));
    } catch (const std::system_error& error) {
        end();
        throw std::runtime_error(
            fmt::format("cannot start {} thread{} ({}); use fewer, or raise the limit on memory or processes",
                        workers.size(), workers.size() == 1 ? "" : "s", error.what()));
    } catch (...) {
        end();
        throw;
    }
}

WorkerThreads::~WorkerThreads() { end(); }

std::vector<WorkRequest> WorkerThreads::requests(std::chrono::microseconds patience) {
    std::unique_lock lock(mutex_);
    if (patience.count() > 0) asked_.wait_for(lock, patience, [&] { return !requests_.empty() || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    return std::exchange(requests_, {});
}

void WorkerThreads::answer(std::size_t worker, std::optional<Assignment> assignment) {
    PendingAnswer& answer = answers_.at(worker);
    {
        const std::scoped_lock lock(mutex_);
        answer.assignment = std::move(assignment);
        answer.is_there = true;
    }
    answer.given.notify_one();
}

void WorkerThreads::work(std::size_t index, const Worker& worker) try {
    let_thread_use_allowed_cores();
    Pace pace(worker.expected_rate);
    for (std::optional<Assignment> next = ask({index, pace.wanted(), 0, {}}); next;) {
        const auto start = std::chrono::steady_clock::now();
        std::optional<WorkResult> result = worker.run(*next, stop_);
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        if (next->size > 0) pace.record(next->size, spent.count());
        next = ask({index, pace.wanted(), next->size, std::move(result)});
    }
} catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    asked_.notify_one();
}

std::optional<Assignment> WorkerThreads::ask(WorkRequest request) {
    PendingAnswer& answer = answers_[request.worker];
    std::unique_lock lock(mutex_);
    requests_.push_back(std::move(request));
    asked_.notify_one();
    answer.given.wait(lock, [&] { return std::exchange(answer.is_there, false) || stop_; });
    return stop_ ? std::nullopt : std::move(answer.assignment);
}

void WorkerThreads::end() {
    {
        const std::scoped_lock lock(mutex_);
        stop_ = true;
    }
    for (PendingAnswer& answer : answers_) answer.given.notify_one();
    for (std::thread& thread : threads_) thread.join();
}

}  // namespace isoforge::driver
