// One computation, spread over the vector lanes. A formula is recorded once; its products in Fp are packed
// eight to a round, wherever they do not depend on each other; and its values stay in the lanes' radix from
// the inputs to the outputs.
//
//     CircuitRecorder f(field);
//     f.input(p.x), f.input(p.z), ...;  xdbl(f, p, p, curve, t);  f.output(p.x), f.output(p.z);
//     Circuit doubling(f);
//     doubling.set_input(0, point, 2), ...;  doubling.run();  doubling.get_output(point, 0, 2);
#pragma once

#include "host/library/circuit/compiler.hpp"
#include "host/library/integer/slots.hpp"

namespace isoforge::core {

enum class CircuitLanes { ifma, portable };

// It takes one caller at a time. Only the constructor allocates, and no value or mask steers anything.
class Circuit {
public:
    [[nodiscard]] static bool suits(const Field& field);
    // Whether it also beats the field's own kernels on this processor, with most lanes busy.
    [[nodiscard]] static bool pays(const Field& field);

    // IFMA needs a processor that has it. Throws as compile_circuit() does.
    explicit Circuit(const CircuitRecorder& recorder, CircuitLanes lanes = CircuitLanes::ifma);

    [[nodiscard]] std::size_t rounds() const { return code_.rounds.size(); }
    [[nodiscard]] std::size_t products() const { return code_.products; }

    // Inputs and conditions keep their values until they are set again.
    void set_input(std::size_t first, const Limb* values, std::size_t elements = 1);
    void set_condition(std::size_t index, Mask condition);
    void run();
    void get_output(Limb* values, std::size_t first, std::size_t elements = 1) const;

private:
    [[nodiscard]] std::size_t offset_of(SlotIndex slot) const { return slot * radix_.modulus().slot_words; }

    const Field& f_;
    CircuitRadix radix_;
    CircuitCode code_;
    CircuitKernel* kernel_ = run_circuit_portable;
    Slots memory_;
};

}  // namespace isoforge::core
