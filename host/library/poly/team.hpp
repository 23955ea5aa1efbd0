// The threads of one computation, each with scratch of its own. Work comes as rounds of independent tasks, so
// a result never depends on how many threads OpenMP grants.
#pragma once

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

// The cores that this process may use.
unsigned available_cores();

// One of `parts` nearly equal ranges that make up [0, total).
struct Slice {
    Slice(std::size_t total, std::size_t parts, std::size_t index)
        : first(total * index / parts), count(total * (index + 1) / parts - first) {}

    [[nodiscard]] std::size_t end() const { return first + count; }

    std::size_t first;
    std::size_t count;
};

class Team {
public:
    // Stands in for the threads, to study how a round would be shared out.
    class Simulator {
    public:
        virtual ~Simulator() = default;
        virtual void begin_round(unsigned threads) = 0;
        virtual void end_task() = 0;
        virtual void end_round() = 0;
    };

    // Divides all of `scratch` among the threads.
    Team(unsigned threads, Scratch scratch, Simulator* simulator = nullptr)
        : threads_(threads),
          limbs_each_(scratch.left() / threads),
          memory_(scratch.take(scratch.left())),
          simulator_(simulator) {}

    [[nodiscard]] unsigned size() const { return threads_; }

    // Calls task(index, scratch) for every index below count, lowest first, and waits for them all.
    template <class Task>
    void share(std::size_t count, const Task& task) const {
        if (threads_ == 1 || count == 1) {
            for (std::size_t index = 0; index < count; ++index) task(index, scratch_of(0));
            return;
        }
        run_round(count, &task, [](const void* erased, std::size_t index, Scratch scratch) {
            (*static_cast<const Task*>(erased))(index, scratch);
        });
    }

private:
    using Call = void (*)(const void* task, std::size_t index, Scratch scratch);

    void run_round(std::size_t count, const void* task, Call call) const;
    [[nodiscard]] Scratch scratch_of(std::size_t thread) const {
        return Scratch({memory_ + thread * limbs_each_, limbs_each_});
    }

    unsigned threads_;
    std::size_t limbs_each_;
    Limb* memory_;
    Simulator* simulator_;
};

}  // namespace isoforge::core
