#pragma once

#include "host/library/integer/scratch.hpp"
#include "host/library/parallel/loops.hpp"

namespace isoforge::core {

// The threads of one computation, each with scratch of its own. Work comes as rounds of independent tasks, so
// a result never depends on how many threads run them.
class Team {
public:
    // Divides all that is left of `scratch` among the threads.
    Team(unsigned threads, const Scratch& scratch, Dispatcher* dispatcher = nullptr)
        : threads_(threads), scratch_(scratch), dispatcher_(dispatcher) {}

    [[nodiscard]] unsigned size() const { return threads_; }

    // Calls task(index, scratch) for every index below count, lowest first, and waits for them all.
    template <class Work>
    void share(std::size_t count, const Work& task) const {
        const auto body = [&](std::size_t index, unsigned thread) {
            task(index, scratch_.part(thread, threads_));
        };
        if (threads_ == 1 || count <= 1) {
            for (std::size_t index = 0; index < count; ++index) body(index, 0);
        } else if (dispatcher_ != nullptr) {
            dispatcher_->for_each_index(count, threads_, body);
        } else {
            for_each_index(count, threads_, body);
        }
    }

private:
    unsigned threads_;
    Scratch scratch_;
    Dispatcher* dispatcher_;
};

}  // namespace isoforge::core
