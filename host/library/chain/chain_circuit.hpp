#pragma once

#include "host/library/chain/elliptic_steps.hpp"
#include "host/library/circuit/circuit.hpp"

namespace isoforge::core {

// A whole walk as one circuit, from the ladder to the last step. The products of a formula share a round with
// each other, with the evaluations that are due and with the pushed points, so nothing leaves the lanes'
// radix on the way. It stands in for an Executor on these steps, whose links it brings up to date afterwards.
class ChainCircuit {
public:
    [[nodiscard]] static bool suits(const Field& field, std::span<const std::uint32_t> degrees,
                                    const ChainOptions& options);

    ChainCircuit(EllipticSteps& steps, const CompiledSchedule& schedule, CircuitLanes lanes);

    [[nodiscard]] const Circuit& circuit() const { return circuit_; }

    // As Executor::walk(), on the root and the first `count` pushed points of that executor. It sets the
    // codomain and the links that check an order.
    void walk(Executor& values, std::size_t count);
    // Sets another link of the last walk, or all of them, if that is still to do.
    void finish_link(std::size_t step);
    void finish_links();

private:
    EllipticSteps& steps_;
    Circuit circuit_;
    ScratchMemory scratch_;
    std::vector<bool> is_stale_;  // by link
};

}  // namespace isoforge::core
