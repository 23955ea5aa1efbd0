#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "host/finder/driver/work_list.hpp"

namespace isoforge::driver {

// A worker's call for an assignment, with the result of its last one.
struct WorkRequest {
    std::size_t worker = 0;
    SizeRange wanted;
    double size_done = 0;
    std::optional<WorkResult> result;
};

// A thread for each of this process's workers. They ask the thread that made them for their assignments, so
// that it alone touches the work list and MPI. They sleep until it answers.
class WorkerThreads {
public:
    explicit WorkerThreads(const Workers& workers);
    // Drops the assignments under way.
    ~WorkerThreads();

    // Waits at most so long for the first. Throws what a worker has thrown.
    std::vector<WorkRequest> requests(std::chrono::microseconds patience);

    // Without an assignment, the worker ends.
    void answer(std::size_t worker, std::optional<Assignment> assignment);

private:
    struct PendingAnswer {
        std::condition_variable given;
        bool is_there = false;
        std::optional<Assignment> assignment;
    };

    void work(std::size_t index, const Worker& worker);
    std::optional<Assignment> ask(WorkRequest request);
    void end();

    StopFlag stop_ = false;
    std::mutex mutex_;
    std::condition_variable asked_;
    std::vector<WorkRequest> requests_;
    std::vector<PendingAnswer> answers_;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

}  // namespace isoforge::driver
