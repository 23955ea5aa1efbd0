#pragma once

#include <atomic>

#include "host/library/chain/program.hpp"

namespace isoforge::core {

// Runs a program inside one OpenMP region, without barriers: a task waits only for the tasks whose results it
// reads. With fewer threads than cores, each thread stands in for several.
class Executor {
public:
    class Worker {
    public:
        // One task, or several evaluations that may go together.
        virtual void perform(std::span<const Task> tasks, unsigned thread) = 0;

    protected:
        ~Worker() = default;
    };

    Executor(Program program, unsigned most_threads);

    [[nodiscard]] const Program& program() const { return program_; }
    [[nodiscard]] unsigned threads() const { return threads_; }

    void run(Worker& worker);

private:
    // The last task that a core has finished, of those that others await.
    struct alignas(sharing_bytes) Progress {
        std::atomic<int> task;
    };

    void run_share(Worker& worker, unsigned thread, unsigned threads);

    Program program_;
    unsigned threads_;
    std::vector<Progress> progress_;
};

}  // namespace isoforge::core
