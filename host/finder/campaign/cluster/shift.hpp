#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "host/finder/campaign/agenda.hpp"

namespace isoforge::campaign {

// A worker's call for a task, with the result of its last one.
struct Request {
    std::size_t worker = 0;
    Appetite appetite;
    double size_done = 0;
    std::optional<Result> result;
};

// A thread for each of this process's workers. They ask the thread that made the shift for their tasks, so
// that it alone touches the agenda and MPI.
class Shift {
public:
    explicit Shift(const Workers& workers);
    // Drops the tasks under way.
    ~Shift();

    // Waits at most so long for the first. Throws what a worker has thrown.
    std::vector<Request> requests(std::chrono::microseconds patience);

    // Without a task, the worker retires.
    void answer(std::size_t worker, std::optional<Task> task);

private:
    struct Desk {
        std::condition_variable called;
        bool answered = false;
        std::optional<Task> task;
    };

    void work(std::size_t index, const Worker& worker);
    std::optional<Task> ask(Request request);
    void end();

    StopFlag stop_ = false;
    std::mutex mutex_;
    std::condition_variable asked_;
    std::vector<Request> requests_;
    std::vector<Desk> desks_;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

}  // namespace isoforge::campaign
