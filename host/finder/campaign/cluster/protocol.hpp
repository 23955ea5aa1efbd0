// What rank 0 and another rank say to each other, in this order. Either may skip ahead to its last messages.
#pragma once

#include <algorithm>
#include <chrono>

#include "host/finder/driver/bytes.hpp"

namespace isoforge::campaign {

using driver::ByteReader;
using driver::ByteWriter;

enum class MessageKind {
    brief,    // rank 0: the RunSpec
    ready,    // the other: its number of workers, and its back end
    request,  // the other, many times: a WorkRequest
    answer,   // rank 0, to each: the worker, and perhaps an Assignment
    stop,     // rank 0, unless the other has said goodbye
    goodbye,  // the other: whether a signal came, and its failure, if any
    dismiss,  // rank 0
};

inline ByteWriter message(MessageKind what) { return ByteWriter().number(static_cast<unsigned>(what)); }
inline MessageKind kind_of(ByteReader& in) { return static_cast<MessageKind>(in.number()); }

// MPI's own waiting spins, which would take a core from the search. So we poll, ever more slowly while
// nothing comes. The longest pause is 0.5% of a piece.
class Backoff {
public:
    std::chrono::microseconds next() {
        using namespace std::chrono_literals;
        const auto pause = pause_;
        pause_ = std::min(2 * pause_ + 20us, 2000us);
        return pause;
    }

    void reset() { pause_ = {}; }

private:
    std::chrono::microseconds pause_{};
};

}  // namespace isoforge::campaign
