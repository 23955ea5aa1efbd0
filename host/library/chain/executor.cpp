#include "host/library/chain/executor.hpp"

#include <chrono>
#include <thread>

#include "host/library/parallel/loops.hpp"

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

// One thread's way of waiting. A yield hands a whole time slice to any busy process, where a sleeper wakes
// ahead of it. So once yields have proved slow, the thread sleeps instead.
class Waiter {
public:
    void await(const std::atomic<int>& progress, int task) {
        for (int spins = spins_before_yielding; progress.load(std::memory_order_acquire) < task;) {
            if (spins == 0) {
                give_way();
            } else {
                --spins;
                relax();
            }
        }
    }

private:
    void give_way() {
        using namespace std::chrono_literals;
        if (slow_yields_left_ == 0) return std::this_thread::sleep_for(1us);
        const auto start = std::chrono::steady_clock::now();
        std::this_thread::yield();
        if (std::chrono::steady_clock::now() - start > 1ms) --slow_yields_left_;
    }

    int slow_yields_left_ = 2;
};

}  // namespace

Executor::Executor(Program program, unsigned most_threads)
    : program_(std::move(program)),
      threads_(std::min<unsigned>(most_threads, program_.cores)),
      progress_(program_.cores) {}

void Executor::run(Worker& worker) {
    for (Progress& progress : progress_) progress.task.store(Task::nothing, std::memory_order_relaxed);
    on_threads(threads_, [&](unsigned thread, unsigned granted) { run_share(worker, thread, granted); });
}

void Executor::run_share(Worker& worker, unsigned thread, unsigned threads) {
    const std::span<const Task> all = program_.tasks;
    Waiter waiter;
    for (std::size_t first = 0; first < all.size(); first += all[first].together) {
        const auto tasks = all.subspan(first, all[first].together);
        const auto core = static_cast<unsigned>(tasks.front().core);
        if (core % threads != thread) continue;
        bool is_awaited = false;
        for (const Task& task : tasks) {
            for (const int needed : task.awaits) {
                if (needed != Task::nothing) waiter.await(progress_[all[needed].core].task, needed);
            }
            is_awaited |= task.is_awaited;
        }
        worker.perform(tasks, thread);
        if (is_awaited)
            progress_[core].task.store(static_cast<int>(first + tasks.size() - 1), std::memory_order_release);
    }
}

}  // namespace isoforge::core
