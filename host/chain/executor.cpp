#include "host/chain/executor.hpp"

#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace isoforge::core {
namespace {

// Under a microsecond on Zen 3. On free cores 512 were no faster, and on a shared one all spinning is
// lost time.
constexpr int spins_before_yielding = 32;

void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

}  // namespace

Executor::Executor(Program program, unsigned most_threads)
    : program_(std::move(program)),
      threads_(std::min<unsigned>(most_threads, program_.cores)),
      progress_(program_.cores) {}

void Executor::run(Worker& worker) {
    for (Progress& progress : progress_) progress.task.store(Task::nothing, std::memory_order_relaxed);
#ifdef _OPENMP
    if (threads_ > 1) {
#pragma omp parallel num_threads(threads_)
        run_share(worker, omp_get_thread_num(), omp_get_num_threads());
        return;
    }
#endif
    run_share(worker, 0, 1);
}

void Executor::run_share(Worker& worker, unsigned thread, unsigned threads) {
    const std::span<const Task> all = program_.tasks;
    for (std::size_t first = 0; first < all.size(); first += all[first].together) {
        const auto tasks = all.subspan(first, all[first].together);
        const auto core = static_cast<unsigned>(tasks.front().core);
        if (core % threads != thread) continue;
        bool is_awaited = false;
        for (const Task& task : tasks) {
            for (const int needed : task.awaits) await(needed);
            is_awaited |= task.is_awaited;
        }
        worker.perform(tasks, thread);
        if (is_awaited)
            progress_[core].task.store(static_cast<int>(first + tasks.size() - 1), std::memory_order_release);
    }
}

void Executor::await(int task) const {
    if (task == Task::nothing) return;
    const std::atomic<int>& finished = progress_[program_.tasks[task].core].task;
    for (int spins = spins_before_yielding; finished.load(std::memory_order_acquire) < task;) {
        if (spins == 0) {
            std::this_thread::yield();
        } else {
            --spins;
            relax();
        }
    }
}

}  // namespace isoforge::core
