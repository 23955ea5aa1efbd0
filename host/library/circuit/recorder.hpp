#pragma once

#include "host/library/circuit/radix.hpp"

namespace isoforge::core {

// A value of Fp or a mask, as the index of the node that makes it.
using Wire = std::uint32_t;

struct CircuitNode {
    enum Kind : std::uint8_t { given, product, add, sub, is_zero, select };

    Kind kind;
    // How many products or given values it adds, and how many it subtracts.
    std::uint8_t added = 1;
    std::uint8_t subtracted = 0;
    Wire a = 0;
    Wire b = 0;
    Wire mask = 0;
};

// What was recorded. A node follows its operands, and node 0 is zero.
struct Netlist {
    std::vector<CircuitNode> nodes{{CircuitNode::given, 0}};
    std::vector<Wire> inputs;  // a wire for each part of an element, as for the outputs and constants
    std::vector<Wire> conditions;
    std::vector<Wire> outputs;
    std::vector<Wire> constants;
    std::vector<Limb> constant_values;  // elements of the base field
};

// A MaskedArithmetic that only takes note of what a formula does, for a Circuit to do later. An element is a
// wire for each of its parts, and zero limbs mean zero. A copy is free, and so is whatever no output needs.
class CircuitRecorder {
public:
    using Word = Limb;
    struct Condition {
        Wire mask;
    };

    // For a field that Circuit::suits().
    explicit CircuitRecorder(const Field& field);

    // Inputs, conditions and outputs are each numbered from 0, in the order of these calls.
    void input(Limb* r, std::size_t elements = 1);
    [[nodiscard]] Condition condition();
    void output(const Limb* a, std::size_t elements = 1);
    // `values` are elements of the field.
    void constant(Limb* r, const Limb* values, std::size_t elements = 1);

    [[nodiscard]] std::size_t limbs() const { return f_.degree(); }
    [[nodiscard]] const Limb* zero() const { return zero_; }
    [[nodiscard]] const Limb* one() const { return one_; }
    void copy(Limb* r, const Limb* a) const { std::copy_n(a, limbs(), r); }
    void set_zero(Limb* r) const { copy(r, zero()); }
    void set_one(Limb* r) const { copy(r, one()); }

    void add(Limb* r, const Limb* a, const Limb* b) const;
    void sub(Limb* r, const Limb* a, const Limb* b) const;
    void add_sub(Limb* sum, Limb* difference, const Limb* a, const Limb* b) const;
    // In Fp2 they take three lanes and two.
    void mul(Limb* r, const Limb* a, const Limb* b) const;
    void sqr(Limb* r, const Limb* a) const;

    [[nodiscard]] Condition is_zero(const Limb* a) const;
    // r = condition ? a : b.
    void select(Limb* r, const Limb* a, const Limb* b, Condition condition) const;
    void swap_if(Limb* a, Limb* b, Condition condition) const;

    [[nodiscard]] const Field& field() const { return f_; }
    [[nodiscard]] const CircuitRadix& radix() const { return radix_; }
    [[nodiscard]] const Netlist& netlist() const { return netlist_; }

private:
    Wire append(CircuitNode node) const;
    Wire times(Limb a, Limb b) const;
    Wire combine(CircuitNode::Kind kind, Limb a, Limb b) const;
    Wire plus(Limb a, Limb b) const { return combine(CircuitNode::add, a, b); }
    Wire minus(Limb a, Limb b) const { return combine(CircuitNode::sub, a, b); }
    Wire choose(Limb a, Limb b, Wire mask) const;
    Wire reduced(Wire a) const;

    const Field& f_;
    CircuitRadix radix_;
    mutable Netlist netlist_;  // formulas take their arithmetic as a constant
    Limb zero_[2] = {};
    Limb one_[2] = {};
};

}  // namespace isoforge::core
