// A schedule, turned into what the executor runs: each call of the Steps with its memory, and with the calls
// that it awaits.
#pragma once

#include <array>
#include <vector>

#include "host/library/schedule/steps.hpp"
#include "host/library/strategy/model.hpp"

namespace isoforge::core {

struct Instruction {
    enum Kind : std::uint8_t {
        prepare_root,  // slice `index`
        make_root,     // the same
        make_head,     // to the value `to`
        multiply,      // `from` to `to` by the degree of step `index`, on `domain`
        evaluate,      // `from` to `to` through step `index`
        kernel,        // of step `index`, from the value `from`
        codomain,      // of step `index`
    };
    static constexpr int nothing = -1;

    Kind kind;
    int core;
    int index = 0;
    int from = 0;
    int to = 0;
    int domain = 0;
    std::array<int, 2> awaits{nothing, nothing};  // instructions of other cores
    bool is_awaited = false;
    std::uint8_t together = 1;  // this many evaluations from here on are independent, and of one shape
};

// The instructions stand in an order in which one thread could run them all, so any sharing of the cores
// among fewer threads finishes too. Value 0 is the root, and the pushed values follow it.
struct CompiledSchedule {
    std::vector<Instruction> instructions;
    int cores = 1;
    int pushed = 0;
    int values = 0;
    std::vector<bool> is_normalised;  // by domain
};

// `plan` is valid, and has a leaf for each step.
CompiledSchedule compile(const strategy::Plan& plan, const ChainOutline& chain);

}  // namespace isoforge::core
