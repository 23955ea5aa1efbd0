// Linear scan (Poletto and Sarkar, "Linear scan register allocation"), with nothing ever spilled.
#include "host/library/builder/allocation.hpp"

#include <algorithm>
#include <queue>

namespace isoforge::core {
namespace {

bool opens_block(Opcode opcode) { return opcode == Opcode::loop || opcode == Opcode::when; }

template <class Visit>
void for_each_variable(const std::vector<Draft>& drafts, const Visit& visit) {
    for (std::size_t at = 0; at < drafts.size(); ++at) {
        for (const Place& place : drafts[at].operands) {
            if (place.is_variable()) visit(place.at.base, at);
        }
    }
}

// t = a * b; r = t; becomes r = a * b, if nothing else uses t.
std::vector<Draft> without_copies(const std::vector<Draft>& drafts, std::size_t variables) {
    std::vector<std::size_t> uses(variables);
    for_each_variable(drafts, [&](std::size_t variable, std::size_t /*at*/) { ++uses[variable]; });
    std::vector<Draft> kept;
    for (const Draft& draft : drafts) {
        const Place& source = draft.operands[1];
        if (draft.opcode == Opcode::copy && source.is_variable() && uses[source.at.base] == 2 &&
            kept.back().operands[0] == source && kept.back().opcode != Opcode::input) {
            kept.back().operands[0] = draft.operands[0];
        } else {
            kept.push_back(draft);
        }
    }
    return kept;
}

void link_blocks(std::vector<Draft>& drafts) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < drafts.size(); ++at) {
        if (opens_block(drafts[at].opcode)) open.push_back(at);
        if (drafts[at].opcode != Opcode::end) continue;
        drafts[at].operands[3].at = open.back();
        drafts[open.back()].operands[3].at = at;
        open.pop_back();
    }
}

// The last statement that needs each variable. One that enters a block from outside lasts to its end, since a
// loop comes back for it.
std::vector<std::size_t> last_uses(const std::vector<Draft>& drafts, std::size_t variables) {
    std::vector<std::size_t> first(variables, SIZE_MAX);
    std::vector<std::size_t> last(variables);
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < drafts.size(); ++at) {
        if (opens_block(drafts[at].opcode)) open.push_back(at);
        if (drafts[at].opcode == Opcode::end) open.pop_back();
        for (const Place& place : drafts[at].operands) {
            if (!place.is_variable()) continue;
            const std::size_t variable = place.at.base;
            first[variable] = std::min(first[variable], at);
            const auto entered = std::ranges::upper_bound(open, first[variable]);
            last[variable] = entered == open.end() ? at : drafts[*entered].operands[3].at.base;
        }
    }
    return last;
}

class SlotPool {
public:
    // A result may take the slot of an operand that ends with its statement.
    std::size_t take(std::size_t now, std::size_t until) {
        std::size_t slot = taken_.size();
        if (!taken_.empty() && taken_.top().first <= now) {
            slot = taken_.top().second;
            taken_.pop();
        }
        taken_.emplace(until, slot);
        return slot;
    }
    [[nodiscard]] std::size_t size() const { return taken_.size(); }

private:
    using Lease = std::pair<std::size_t, std::size_t>;  // until when, and which
    std::priority_queue<Lease, std::vector<Lease>, std::greater<>> taken_;
};

std::vector<Draft> with_inputs_first(const std::vector<Draft>& drafts) {
    const auto is_input = [](const Draft& draft) { return draft.opcode == Opcode::input; };
    std::vector<Draft> ordered;
    std::ranges::copy_if(drafts, std::back_inserter(ordered), is_input);
    std::ranges::remove_copy_if(drafts, std::back_inserter(ordered), is_input);
    return ordered;
}

}  // namespace

void allocate(Bytecode& code, std::vector<Draft> drafts, std::size_t variables) {
    drafts = without_copies(with_inputs_first(drafts), variables);
    link_blocks(drafts);
    const std::vector<std::size_t> last = last_uses(drafts, variables);

    SlotPool registers;
    SlotPool masks;
    std::vector<std::size_t> slots(variables, SIZE_MAX);
    for (std::size_t at = 0; at < drafts.size(); ++at) {
        const auto lower = [&](const Place& place) -> Linear {
            if (!place.is_variable()) return place.at;
            const std::size_t until = last[place.at.base];
            std::size_t& slot = slots[place.at.base];
            if (slot != SIZE_MAX) return slot;
            return slot = place.kind == Place::mask ? masks.take(at, until)
                                                    : code.cells + registers.take(at, until);
        };
        const auto& [r, a, b, c] = drafts[at].operands;
        code.statements.push_back({drafts[at].opcode, lower(r), lower(a), lower(b), lower(c)});
    }
    code.slots = code.cells + registers.size();
    code.masks = masks.size();
}

}  // namespace isoforge::core
