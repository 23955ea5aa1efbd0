// A schedule, turned into what the executor runs: each task with its memory and with the tasks that it
// awaits.
#pragma once

#include <array>
#include <vector>

#include "host/library/chain/link.hpp"
#include "host/library/strategy/model.hpp"

namespace isoforge::core {

// How a walk comes by its kernel.
enum class Start { kernel, basis, fixed_basis };

struct Task {
    enum Kind : std::uint8_t {
        doublings,     // slice `index` of the ladder's first half
        additions,     // the same of its second half, which ends in the point `to`
        short_ladder,  // to the point `to`
        multiply,      // `from` to `to` by the degree of link `index`, on the curve `column`
        evaluate,      // `from` to `to` through link `index`
        kernel,        // link `index` from the point `from`
        codomain,      // of link `index`
    };
    static constexpr int nothing = -1;

    Kind kind;
    int core;
    int index = 0;
    int from = 0;
    int to = 0;
    int column = 0;
    std::array<int, 2> awaits{nothing, nothing};  // tasks of other cores
    bool is_awaited = false;
    std::uint8_t together = 1;  // this many evaluations from here on are independent, and of one shape
};

// The tasks stand in an order in which one thread could run them all, so any sharing of the cores among fewer
// threads finishes too. Point 0 is the kernel of the whole chain, and the pushed points follow it.
struct Program {
    std::vector<Task> tasks;
    int cores = 1;
    int pushed = 0;
    int points = 0;
    int ladder_slices = 1;
    std::vector<Scale> scales;  // of each curve
};

// `plan` is valid, and has a leaf for each link.
Program compile(const Field& f, const strategy::Plan& plan, std::span<const Link> links, Start start,
                std::size_t scalar_bits);

}  // namespace isoforge::core
