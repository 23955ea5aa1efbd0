#include "host/finder/campaign/cluster/shift.hpp"

#include <utility>

namespace isoforge::campaign {

Shift::Shift(const Workers& workers) : desks_(workers.size()) {
    try {
        for (const Worker& worker : workers)
            threads_.emplace_back(&Shift::work, this, threads_.size(), std::cref(worker));
    } catch (...) {
        end();
        throw;
    }
}

Shift::~Shift() { end(); }

std::vector<Request> Shift::requests(std::chrono::microseconds patience) {
    std::unique_lock lock(mutex_);
    if (patience.count() > 0) asked_.wait_for(lock, patience, [&] { return !requests_.empty() || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    return std::exchange(requests_, {});
}

void Shift::answer(std::size_t worker, std::optional<Task> task) {
    Desk& desk = desks_.at(worker);
    {
        const std::scoped_lock lock(mutex_);
        desk.task = std::move(task);
        desk.answered = true;
    }
    desk.called.notify_one();
}

void Shift::work(std::size_t index, const Worker& worker) try {
    search::Pace pace(worker.expected_rate);
    for (std::optional<Task> task = ask({index, pace.appetite(), 0, {}}); task;) {
        const auto start = std::chrono::steady_clock::now();
        std::optional<Result> result = worker.run(*task, stop_);
        pace.record(task->size,
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        task = ask({index, pace.appetite(), task->size, std::move(result)});
    }
} catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    asked_.notify_one();
}

std::optional<Task> Shift::ask(Request request) {
    Desk& desk = desks_[request.worker];
    std::unique_lock lock(mutex_);
    requests_.push_back(std::move(request));
    asked_.notify_one();
    desk.called.wait(lock, [&] { return std::exchange(desk.answered, false) || stop_; });
    return stop_ ? std::nullopt : std::move(desk.task);
}

void Shift::end() {
    {
        const std::scoped_lock lock(mutex_);
        stop_ = true;
    }
    for (Desk& desk : desks_) desk.called.notify_one();
    for (std::thread& thread : threads_) thread.join();
}

}  // namespace isoforge::campaign
