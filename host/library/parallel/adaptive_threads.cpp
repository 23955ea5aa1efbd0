#include "host/library/parallel/adaptive_threads.hpp"

#include <algorithm>
#include <atomic>

namespace isoforge::core {
namespace {

// Past savings excuse a few lost time slices, and no more.
constexpr std::chrono::milliseconds highest_balance{10};
// A loss is followed by this many times as long alone, so that trying again costs about 3%.
constexpr int repayment_ratio = 32;

}  // namespace

void AdaptiveThreads::alone(FunctionRef<void()> work) {
    const Clock::time_point start = now_();
    work();
    balance_ += (now_() - start) / repayment_ratio;
}

void AdaptiveThreads::on_threads(unsigned threads, FunctionRef<Duration(unsigned, unsigned)> body) {
    const Clock::time_point start = now_();
    std::atomic<Duration::rep> all_work = 0;
    Duration most_work{};
    core::on_threads(threads, [&](unsigned thread, unsigned granted) {
        const Duration work = body(thread, granted);
        all_work += work.count();
        if (thread == 0) most_work = granted * work;
    });
    // Threads that seem to have worked longer than the caller were most likely off their cores.
    const Duration saved = std::min(Duration(all_work.load()), most_work) - (now_() - start);
    balance_ = std::min<Duration>(balance_ + saved, highest_balance);
}

void AdaptiveThreads::for_each_index(std::size_t count, unsigned threads, IndexBody body) {
    if (!would_pay()) return alone([&] { core::for_each_index(count, 1, body); });
    std::atomic<std::size_t> next = 0;
    on_threads(threads, [&](unsigned thread, unsigned /*granted*/) {
        const Clock::time_point start = now_();
        for (std::size_t index = next++; index < count; index = next++) body(index, thread);
        return now_() - start;
    });
}

}  // namespace isoforge::core
