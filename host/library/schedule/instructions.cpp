#include "host/library/schedule/instructions.hpp"

#include <unordered_map>
#include <utility>

namespace isoforge::core {
namespace {

using strategy::Kind;
using strategy::Operation;

class ScheduleCompiler {
public:
    ScheduleCompiler(const strategy::Plan& plan, const ChainOutline& chain)
        : plan_(plan),
          chain_(chain),
          leaves_(plan.problem.leaves()),
          kernels_(leaves_, nothing),
          domains_(leaves_ + 1, nothing) {
        result_.cores = plan.problem.cores;
        result_.pushed = plan.problem.pushed;
        result_.values = 1 + result_.pushed;
        seen_.resize(static_cast<std::size_t>(result_.cores) * result_.cores, nothing);
        for (int row = 0; row < result_.pushed; ++row) vertex(0, leaves_ + row).value = 1 + row;
    }

    // Counts the readers of each vertex, and normalises a domain where its multiplications repay that.
    void survey() {
        std::vector<int> savings(leaves_ + 1);
        for (const strategy::TimeStep& operations : plan_.schedule.steps) {
            for (const Operation& operation : operations) {
                ++operand(operation).readers;
                if (operation.kind == Kind::mul) {
                    savings[operation.column] += chain_.steps[step_of(operation)].normal_saving;
                }
            }
        }
        for (const int saving : savings) result_.is_normalised.push_back(saving > chain_.normalising_cost);
    }

    void set_up() {
        const int row = plan_.schedule.ladder_row;
        const int last_core = result_.cores - 1;
        const int root_core = row > 0 && chain_.set_up.has_head_start ? last_core : 0;
        for (int slice = 0; slice < chain_.set_up.slices; ++slice) {
            const int preparation =
                chain_.set_up.is_prepared ? add({Instruction::prepare_root, last_core, slice}) : nothing;
            vertex(0, 0).maker = add({Instruction::make_root, root_core, slice}, preparation);
        }
        if (row > 0) make_head(row);
        if (row == leaves_ - 1) add_kernel(0, 0);
    }

    void run(const strategy::TimeStep& operations) {
        strategy::for_each_core(operations, [this](std::span<const Operation> share) { run_share(share); });
        for (const Operation& operation : operations) {
            if (operation.kind != Kind::push && operation.column + operation.row == leaves_ - 1) {
                add_kernel(operation.column, operation.core);
            }
        }
        spares_.insert(spares_.end(), spent_.begin(), spent_.end());
        spent_.clear();
    }

    CompiledSchedule finish() && {
        merge_awaits();
        for (const Instruction& instruction : result_.instructions) {
            for (const int needed : instruction.awaits) {
                if (needed != nothing) result_.instructions[needed].is_awaited = true;
            }
        }
        return std::move(result_);
    }

private:
    static constexpr int nothing = Instruction::nothing;

    struct Vertex {
        int value = 0;
        int maker = nothing;
        int readers = 0;
        int reads = 0;                                 // so far
        std::array<int, 2> read_by{nothing, nothing};  // a multiplication and an evaluation, at most
    };

    // Pushed values take the rows after the triangle's.
    Vertex& vertex(int column, int row) { return vertices_[row * (leaves_ + 1) + column]; }
    int row_of(const Operation& op) const { return op.kind == Kind::push ? leaves_ + op.row : op.row; }
    int step_of(const Operation& op) const { return op.kind == Kind::mul ? leaves_ - op.row : op.column - 1; }
    Vertex& operand(const Operation& op) {
        return op.kind == Kind::mul ? vertex(op.column, op.row - 1) : vertex(op.column - 1, row_of(op));
    }

    // A core runs its instructions in order, so awaiting one of them settles all those before it.
    int add(Instruction instruction, int first = nothing, int second = nothing) {
        auto next = instruction.awaits.begin();
        for (const int needed : {std::max(first, second), std::min(first, second)}) {
            if (needed == nothing) continue;
            const Instruction& source = result_.instructions[needed];
            int& seen = seen_[instruction.core * result_.cores + source.core];
            if (source.core == instruction.core || needed <= seen) continue;
            *next++ = seen = needed;
        }
        result_.instructions.push_back(instruction);
        return static_cast<int>(result_.instructions.size()) - 1;
    }

    // Telling another core of progress stalls the teller. So where a value passes through several steps that
    // are all listed before it starts, it awaits only the last of them.
    void merge_awaits() {
        std::vector<Instruction>& all = result_.instructions;
        for (int first = 0, at = 1; at < std::ssize(all); ++at) {
            const Instruction& before = all[at - 1];
            if (all[at].kind != Instruction::evaluate || before.kind != Instruction::evaluate ||
                all[at].core != before.core || all[at].from != before.to) {
                first = at;
                continue;
            }
            int& needed = all[at].awaits[0];
            if (needed == nothing || needed >= first) continue;
            for (int& earlier : all[first].awaits) {
                if (earlier == nothing || all[earlier].core != all[needed].core) continue;
                earlier = std::max(earlier, std::exchange(needed, nothing));
                break;
            }
        }
    }

    // The root and the pushed values keep their places.
    void note_read(Vertex& read, int instruction) {
        if (read.value <= result_.pushed) return;
        read.read_by.at(read.reads++) = instruction;
        if (read.reads >= read.readers) spent_.push_back(read);
    }

    // The latest spare value whose readers the core knows to be done, which its cache is likeliest to hold.
    int take_value(int core) {
        const auto is_done = [&](int reader) {
            if (reader == nothing) return true;
            const int other = result_.instructions[reader].core;
            return other == core || reader <= seen_[core * result_.cores + other];
        };
        const auto found = std::find_if(spares_.rbegin(), spares_.rend(), [&](const Vertex& spare) {
            return std::ranges::all_of(spare.read_by, is_done);
        });
        if (found == spares_.rend()) return result_.values++;
        const int value = found->value;
        spares_.erase(std::prev(found.base()));
        return value;
    }

    // A chain without a head start makes that value from the root, by multiplications.
    void make_head(int row) {
        Vertex& head = vertex(0, row);
        head.value = result_.values++;
        if (chain_.set_up.has_head_start) {
            head.maker = add({.kind = Instruction::make_head, .core = 0, .to = head.value});
            return;
        }
        ++vertex(0, 0).readers;
        for (int i = 1; i <= row; ++i) {
            head.maker = add({Instruction::multiply, 0, leaves_ - i, i == 1 ? 0 : head.value, head.value});
        }
    }

    // The instruction that makes a domain, added when something first needs it.
    int domain(int column, int core) {
        if (column > 0 && domains_[column] == nothing) {
            domains_[column] = add({Instruction::codomain, core, column - 1}, kernels_[column - 1]);
        }
        return domains_[column];
    }

    void add_kernel(int step, int core) {
        Vertex& leaf = vertex(step, leaves_ - 1 - step);
        const int needed = chain_.steps[step].needs_domain ? domain(step, core) : nothing;
        kernels_[step] = add({Instruction::kernel, core, step, leaf.value}, leaf.maker, needed);
        note_read(leaf, kernels_[step]);
        // A domain that is sure to be needed is made beside the evaluations.
        if (step + 1 == leaves_ || chain_.steps[step + 1].needs_domain) {
            domain(step + 1, (core + 1) % result_.cores);
        }
    }

    void run_share(std::span<const Operation> share) {
        int first_alike = nothing;
        for (const Operation& operation : share) {
            const int step = step_of(operation);
            const bool multiplies = operation.kind == Kind::mul;
            const int other = multiplies ? domain(operation.column, operation.core) : kernels_[step];
            // A value with one reader is overwritten, and stays in the cache.
            Vertex& from = operand(operation);
            Vertex& to = vertex(operation.column, row_of(operation));
            to.value = from.readers == 1 ? from.value : take_value(operation.core);
            to.maker = add({multiplies ? Instruction::multiply : Instruction::evaluate, operation.core, step,
                            from.value, to.value, operation.column},
                           from.maker, other);
            if (from.readers > 1) note_read(from, to.maker);
            if (first_alike != nothing &&
                chain_.steps[result_.instructions[first_alike].index].shape == chain_.steps[step].shape) {
                ++result_.instructions[first_alike].together;
            } else {
                first_alike = to.maker;
            }
        }
    }

    const strategy::Plan& plan_;
    const ChainOutline& chain_;
    int leaves_;
    std::unordered_map<int, Vertex> vertices_;
    std::vector<int> kernels_;   // instructions, by step
    std::vector<int> domains_;   // instructions, by column
    std::vector<int> seen_;      // [core][other]: the last instruction of the other that the core has awaited
    std::vector<Vertex> spent_;  // in this round, whose operations must stay independent
    std::vector<Vertex> spares_;  // spent in earlier rounds
    CompiledSchedule result_;
};

}  // namespace

CompiledSchedule compile(const strategy::Plan& plan, const ChainOutline& chain) {
    ISOFORGE_CHECK(std::ssize(chain.steps) == plan.problem.leaves());
    ScheduleCompiler compiler(plan, chain);
    compiler.survey();
    compiler.set_up();
    for (const strategy::TimeStep& operations : plan.schedule.steps) compiler.run(operations);
    return std::move(compiler).finish();
}

}  // namespace isoforge::core
