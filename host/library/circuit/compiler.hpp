#pragma once

#include "host/library/circuit/recorder.hpp"

namespace isoforge::core {

struct CircuitCode {
    std::vector<Gate> gates;
    std::vector<ProductRound> rounds;
    std::size_t products = 0;  // the lanes that do something
    std::size_t slots = 0;
    // Where the wires of these names in the netlist lie.
    std::vector<SlotIndex> inputs;
    std::vector<SlotIndex> conditions;
    std::vector<SlotIndex> outputs;
    std::vector<SlotIndex> constants;
};

// Packs the products into rounds, in a time linear in the nodes. Throws std::length_error if more than 65,536
// values are needed at once.
CircuitCode compile_circuit(const Netlist& netlist);

}  // namespace isoforge::core
