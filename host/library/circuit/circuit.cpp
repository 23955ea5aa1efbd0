#include "host/library/circuit/circuit.hpp"

namespace isoforge::core {

bool Circuit::suits(const Field& field) { return CircuitRadix::digits_for(field) <= most_circuit_digits; }

// On Zen 5, a chain in Fp2 takes 0.85 of its time at 4 limbs, 0.6 at 6 and 0.4 at 12.
bool Circuit::pays(const Field& field) {
    return field.allows_ifma() && field.modulus().size() >= 4 && suits(field);
}

Circuit::Circuit(const CircuitRecorder& recorder, [[maybe_unused]] CircuitLanes lanes)
    : f_(recorder.field()),
      radix_(recorder.radix()),
      code_(compile_circuit(recorder.netlist())),
      memory_(1, code_.slots * radix_.modulus().slot_words) {
#ifdef __x86_64__
    if (lanes == CircuitLanes::ifma) kernel_ = run_circuit_ifma;
#endif
    for (std::size_t i = 0; i < code_.constants.size(); ++i) {
        radix_.to_slot(memory_[0] + offset_of(code_.constants[i]),
                       &recorder.netlist().constant_values[i * f_.base().limbs()]);
    }
}

void Circuit::set_input(std::size_t first, const Limb* values, std::size_t elements) {
    ISOFORGE_CHECK((first + elements) * f_.degree() <= code_.inputs.size());
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f_.base().limbs());
    const auto parts = scratch.take<2>(f_.base().limbs());
    for (std::size_t i = first; i < first + elements; ++i, values += f_.limbs()) {
        f_.degree() == 1 ? f_.copy(parts[0], values) : f_.split(parts[0], parts[1], values);
        for (std::size_t k = 0; k < f_.degree(); ++k)
            radix_.to_slot(memory_[0] + offset_of(code_.inputs[i * f_.degree() + k]), parts[k]);
    }
}

void Circuit::set_condition(std::size_t index, Mask condition) {
    ISOFORGE_CHECK(index < code_.conditions.size());
    std::fill_n(memory_[0] + offset_of(code_.conditions[index]), radix_.modulus().slot_words, condition);
}

void Circuit::run() {
    kernel_(radix_.modulus(), memory_[0], code_.gates.data(), code_.rounds.data(), rounds());
}

void Circuit::get_output(Limb* values, std::size_t first, std::size_t elements) const {
    ISOFORGE_CHECK((first + elements) * f_.degree() <= code_.outputs.size());
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f_.base().limbs());
    const auto parts = scratch.take<2>(f_.base().limbs());
    for (std::size_t i = first; i < first + elements; ++i, values += f_.limbs()) {
        for (std::size_t k = 0; k < f_.degree(); ++k)
            radix_.from_slot(parts[k], memory_[0] + offset_of(code_.outputs[i * f_.degree() + k]));
        f_.degree() == 1 ? f_.copy(values, parts[0]) : f_.join(values, parts[0], parts[1]);
    }
}

}  // namespace isoforge::core
