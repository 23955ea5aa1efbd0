#include "host/library/circuit/recorder.hpp"

namespace isoforge::core {

CircuitRecorder::CircuitRecorder(const Field& field) : f_(field), radix_(field) {
    constant(one_, field.one());
    one_[1] = 0;
}

Wire CircuitRecorder::append(CircuitNode node) const {
    netlist_.nodes.push_back(node);
    return static_cast<Wire>(netlist_.nodes.size() - 1);
}

void CircuitRecorder::input(Limb* r, std::size_t elements) {
    for (Limb& part : std::span(r, elements * limbs()))
        part = netlist_.inputs.emplace_back(append({CircuitNode::given}));
}

CircuitRecorder::Condition CircuitRecorder::condition() {
    return {netlist_.conditions.emplace_back(append({CircuitNode::given}))};
}

void CircuitRecorder::output(const Limb* a, std::size_t elements) {
    for (const Limb part : std::span(a, elements * limbs()))
        netlist_.outputs.push_back(static_cast<Wire>(part));
}

void CircuitRecorder::constant(Limb* r, const Limb* values, std::size_t elements) {
    const std::size_t n = f_.base().limbs();
    for (Limb& part : std::span(r, elements * limbs()))
        part = netlist_.constants.emplace_back(append({CircuitNode::given}));
    for (std::size_t i = 0; i < elements; ++i, values += f_.limbs()) {
        netlist_.constant_values.resize(netlist_.constant_values.size() + limbs() * n);
        Limb* const parts = &netlist_.constant_values[netlist_.constant_values.size() - limbs() * n];
        limbs() == 1 ? f_.copy(parts, values) : f_.split(parts, parts + n, values);
    }
}

Wire CircuitRecorder::times(Limb a, Limb b) const {
    if (a == 0 || b == 0) return 0;
    return append({.kind = CircuitNode::product, .a = static_cast<Wire>(a), .b = static_cast<Wire>(b)});
}

// The same value as a single term.
Wire CircuitRecorder::reduced(Wire a) const { return times(a, one_[0]); }

Wire CircuitRecorder::combine(CircuitNode::Kind kind, Limb a, Limb b) const {
    CircuitNode sum{.kind = kind, .a = static_cast<Wire>(a), .b = static_cast<Wire>(b)};
    if (b == 0) return sum.a;
    for (;;) {
        const CircuitNode left = netlist_.nodes[sum.a];
        const CircuitNode right = netlist_.nodes[sum.b];
        sum.added = left.added + (kind == CircuitNode::add ? right.added : right.subtracted);
        sum.subtracted = left.subtracted + (kind == CircuitNode::add ? right.subtracted : right.added);
        if (std::max(sum.added, sum.subtracted) <= radix_.most_terms()) return append(sum);
        Wire& longer = left.added + left.subtracted >= right.added + right.subtracted ? sum.a : sum.b;
        longer = reduced(longer);
    }
}

Wire CircuitRecorder::choose(Limb a, Limb b, Wire mask) const {
    const CircuitNode left = netlist_.nodes[a];
    const CircuitNode right = netlist_.nodes[b];
    return append({CircuitNode::select, std::max(left.added, right.added),
                   std::max(left.subtracted, right.subtracted), static_cast<Wire>(a), static_cast<Wire>(b),
                   mask});
}

void CircuitRecorder::add(Limb* r, const Limb* a, const Limb* b) const {
    for (std::size_t k = 0; k < limbs(); ++k) r[k] = plus(a[k], b[k]);
}

void CircuitRecorder::sub(Limb* r, const Limb* a, const Limb* b) const {
    for (std::size_t k = 0; k < limbs(); ++k) r[k] = minus(a[k], b[k]);
}

void CircuitRecorder::add_sub(Limb* sum, Limb* difference, const Limb* a, const Limb* b) const {
    for (std::size_t k = 0; k < limbs(); ++k) {
        const Wire total = plus(a[k], b[k]);
        difference[k] = minus(a[k], b[k]);
        sum[k] = total;
    }
}

void CircuitRecorder::mul(Limb* r, const Limb* a, const Limb* b) const {
    const Wire reals = times(a[0], b[0]);
    if (limbs() == 1) {
        r[0] = reals;
        return;
    }
    const Wire imaginaries = times(a[1], b[1]);
    const Wire a_sum = plus(a[0], a[1]);
    const Wire mixed = times(a_sum, plus(b[0], b[1]));
    r[0] = minus(reals, imaginaries);
    r[1] = minus(minus(mixed, reals), imaginaries);
}

void CircuitRecorder::sqr(Limb* r, const Limb* a) const {
    if (limbs() == 1) return mul(r, a, a);
    const Wire sum = plus(a[0], a[1]);
    const Wire real = times(sum, minus(a[0], a[1]));
    r[1] = times(plus(a[0], a[0]), a[1]);
    r[0] = real;
}

CircuitRecorder::Condition CircuitRecorder::is_zero(const Limb* a) const {
    const auto test = [this](Limb part) {
        return append({.kind = CircuitNode::is_zero, .a = reduced(static_cast<Wire>(part))});
    };
    const Wire real = test(a[0]);
    return {limbs() == 1 ? real : choose(test(a[1]), 0, real)};
}

void CircuitRecorder::select(Limb* r, const Limb* a, const Limb* b, Condition condition) const {
    for (std::size_t k = 0; k < limbs(); ++k) r[k] = choose(a[k], b[k], condition.mask);
}

void CircuitRecorder::swap_if(Limb* a, Limb* b, Condition condition) const {
    for (std::size_t k = 0; k < limbs(); ++k) {
        const Wire first = choose(b[k], a[k], condition.mask);
        b[k] = choose(a[k], b[k], condition.mask);
        a[k] = first;
    }
}

}  // namespace isoforge::core
