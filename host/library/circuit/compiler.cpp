#include "host/library/circuit/compiler.hpp"

#include <limits>
#include <numeric>
#include <ranges>
#include <stdexcept>

namespace isoforge::core {
namespace {

constexpr std::uint32_t unneeded = std::numeric_limits<std::uint32_t>::max();

// Slot 0 is zero, and idle lanes write to the next. No mask may lie in a slot that names an operation.
constexpr SlotIndex idle_slot = 1;
static_assert(idle_slot < Gate::first_mask);

// The wires in the order of their keys, and then in their own. Those with the key `unneeded` are left out.
std::vector<Wire> sorted_by(const std::vector<std::uint32_t>& keys, std::size_t key_count) {
    std::vector<std::uint32_t> starts(key_count + 1);
    for (const std::uint32_t key : keys) {
        if (key != unneeded) ++starts[key + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Wire> order(starts.back());
    for (Wire wire = 0; wire < keys.size(); ++wire) {
        if (keys[wire] != unneeded) order[starts[keys[wire]]++] = wire;
    }
    return order;
}

class CircuitCompiler {
public:
    explicit CircuitCompiler(const Netlist& netlist)
        : netlist_(netlist), nodes_(netlist.nodes), readers_(nodes_.size()), slots_(nodes_.size()) {}

    CircuitCode compile() && {
        const std::vector<Wire> order = in_time(by_urgency());
        for (const Wire wire : netlist_.outputs) ++readers_[wire];
        ++readers_[0];
        code_.slots = Gate::first_mask;
        code_.inputs = keep(netlist_.inputs);
        code_.conditions = keep(netlist_.conditions);
        code_.constants = keep(netlist_.constants);
        code_.gates.reserve(order.size() - code_.products);
        for (const Wire wire : order) emit(wire);
        if (round_.gates > 0 || lanes_ > 0) end_round();
        for (const Wire wire : netlist_.outputs) code_.outputs.push_back(slots_[wire]);
        return std::move(code_);
    }

private:
    [[nodiscard]] std::array<Wire, 3> operands(Wire wire) const {
        return {nodes_[wire].a, nodes_[wire].b, nodes_[wire].mask};
    }
    [[nodiscard]] bool is_product(Wire wire) const { return nodes_[wire].kind == CircuitNode::product; }

    // What the outputs need, by the most products on a path from a node to one of them (Hu, "Parallel
    // sequencing and assembly line problems"). In that order too, a node follows its operands.
    std::vector<Wire> by_urgency() {
        std::vector<std::uint32_t> heights(nodes_.size());  // from 1, for a node that is needed
        for (const Wire wire : netlist_.outputs) heights[wire] = 1;
        std::uint32_t greatest = 1;
        for (auto wire = static_cast<Wire>(nodes_.size()); wire-- > 0;) {
            if (nodes_[wire].kind == CircuitNode::given) heights[wire] = 0;
            if (heights[wire] == 0) continue;
            if (is_product(wire)) greatest = std::max(greatest, ++heights[wire]);
            for (const Wire operand : operands(wire)) {
                heights[operand] = std::max(heights[operand], heights[wire]);
                ++readers_[operand];
            }
        }
        for (std::uint32_t& height : heights) height = height == 0 ? unneeded : greatest - height;
        return sorted_by(heights, greatest);
    }

    // Each product in turn takes the first round that it can. A gate then waits for its first reader. Time 2i
    // is for the gates of round i, and 2i + 1 for its products.
    std::vector<Wire> in_time(const std::vector<Wire>& order) {
        std::vector<std::uint32_t> ready(nodes_.size());  // the first round that may read a wire
        std::vector<std::uint32_t> times(nodes_.size(), unneeded);
        std::vector<std::uint8_t> filled(1);
        std::vector<std::uint32_t> open(1);  // leads to the next round with a free lane
        for (const Wire wire : order) {
            std::uint32_t round = 0;
            for (const Wire operand : operands(wire)) round = std::max(round, ready[operand]);
            if (is_product(wire)) {
                while (open[round] != round) round = open[round] = open[open[round]];
                if (round + 1 == open.size()) {
                    open.push_back(round + 1);
                    filled.push_back(0);
                }
                if (++filled[round] == circuit_lanes) ++open[round];
                ++code_.products;
                times[wire] = 2 * round++ + 1;
            }
            ready[wire] = round;
        }
        for (const Wire wire : std::views::reverse(order)) {
            if (times[wire] == unneeded) times[wire] = 2 * ready[wire];
            for (const Wire operand : operands(wire)) {
                if (nodes_[operand].kind != CircuitNode::given && !is_product(operand))
                    times[operand] = std::min(times[operand], times[wire] / 2 * 2);
            }
        }
        std::vector<Wire> timed = sorted_by(times, 2 * open.size());
        times_ = std::move(times);
        return timed;
    }

    // Given values keep their slots, so that they last from one run to the next.
    std::vector<SlotIndex> keep(const std::vector<Wire>& wires) {
        std::vector<SlotIndex> slots;
        slots.reserve(wires.size());
        for (const Wire wire : wires) {
            ++readers_[wire];
            slots.push_back(write(wire));
        }
        return slots;
    }

    SlotIndex read(Wire wire) {
        if (--readers_[wire] == 0) free_.push_back(slots_[wire]);
        return slots_[wire];
    }

    SlotIndex write(Wire wire) {
        if (free_.empty()) {
            if (code_.slots > std::numeric_limits<SlotIndex>::max())
                throw std::length_error("a circuit needs too many values at once");
            return slots_[wire] = static_cast<SlotIndex>(code_.slots++);
        }
        slots_[wire] = free_.back();
        free_.pop_back();
        return slots_[wire];
    }

    void emit(Wire wire) {
        if (times_[wire] / 2 > code_.rounds.size()) end_round();
        const CircuitNode& node = nodes_[wire];
        const SlotIndex a = read(node.a);
        const SlotIndex b = read(node.b);
        const SlotIndex mask = read(node.mask);
        const SlotIndex r = write(wire);
        if (is_product(wire)) {
            round_.a[lanes_] = a;
            round_.b[lanes_] = b;
            round_.r[lanes_++] = r;
            return;
        }
        static_assert(CircuitNode::sub - CircuitNode::add == Gate::sub &&
                      CircuitNode::is_zero - CircuitNode::add == Gate::is_zero);
        const auto operation = static_cast<SlotIndex>(node.kind - CircuitNode::add);
        code_.gates.push_back({r, a, b, node.kind == CircuitNode::select ? mask : operation});
        ++round_.gates;
    }

    void end_round() {
        std::fill(round_.r + lanes_, std::end(round_.r), idle_slot);
        code_.rounds.push_back(round_);
        round_ = {};
        lanes_ = 0;
    }

    const Netlist& netlist_;
    const std::vector<CircuitNode>& nodes_;
    std::vector<std::uint32_t> readers_;  // that are still to come
    std::vector<std::uint32_t> times_;
    std::vector<SlotIndex> slots_;
    std::vector<SlotIndex> free_;
    ProductRound round_{};
    std::size_t lanes_ = 0;
    CircuitCode code_;
};

}  // namespace

CircuitCode compile_circuit(const Netlist& netlist) { return CircuitCompiler(netlist).compile(); }

}  // namespace isoforge::core
