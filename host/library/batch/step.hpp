// The programs that an engine runs on every element. NVRTC compiles this header, so it includes nothing.
#pragma once

namespace isoforge::core {

// What a step does with the running value x, and its operand y.
enum class Action : unsigned char {
    square,    // x = x^2, `count` times
    multiply,  // x = x * y, `count` times
    add,
    subtract,
    load,   // x = y
    store,  // y = x
};

inline constexpr int matching_element = -1;

struct Step {
    const void* tiles = nullptr;  // of the operand, which a store writes
    Action action = Action::square;
    short element = matching_element;  // or the one element of the first tile that serves all
    unsigned count = 1;
};

}  // namespace isoforge::core
