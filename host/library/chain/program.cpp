#include "host/library/chain/program.hpp"

#include <unordered_map>

namespace isoforge::core {
namespace {

using strategy::Kind;
using strategy::Operation;

// The additions of a ladder trail its doublings by this many bits.
constexpr std::size_t bits_in_a_slice = 8;

// An inversion costs about this many products.
int inversion_cost(const Field& f) { return f.degree() == 1 ? 160 : 56; }

class Compiler {
public:
    Compiler(const strategy::Plan& plan, std::span<const Link> links)
        : plan_(plan),
          links_(links),
          leaves_(plan.problem.leaves()),
          kernels_(leaves_, Task::nothing),
          curves_(leaves_ + 1, Task::nothing) {
        program_.cores = plan.problem.cores;
        program_.pushed = plan.problem.pushed;
        program_.points = 1 + program_.pushed;
        seen_.resize(static_cast<std::size_t>(program_.cores) * program_.cores, Task::nothing);
        for (int row = 0; row < program_.pushed; ++row) value(0, leaves_ + row).point = 1 + row;
    }

    // Counts the readers of each value, and makes a curve affine where its multiplications repay that.
    void survey(const Field& f) {
        std::vector<int> savings(leaves_ + 1);
        for (const strategy::TimeStep& step : plan_.schedule.steps) {
            for (const Operation& operation : step) {
                ++operand(operation).readers;
                const std::uint32_t degree = links_[link_of(operation)].degree();
                if (operation.kind == Kind::mul && degree <= 4) savings[operation.column] += degree / 2;
            }
        }
        for (const int saving : savings) {
            program_.scales.push_back(saving > inversion_cost(f) ? Scale::affine : Scale::projective);
        }
    }

    void begin(Start start, std::size_t scalar_bits) {
        const int row = plan_.schedule.ladder_row;
        const int last_core = program_.cores - 1;
        Value& root = value(0, 0);
        if (start == Start::fixed_basis) root.task = add({Task::additions, row > 0 ? last_core : 0});
        if (start == Start::basis) {
            program_.ladder_slices = static_cast<int>((scalar_bits - 1) / bits_in_a_slice + 1);
            for (int slice = 0; slice < program_.ladder_slices; ++slice) {
                const int doublings = add({Task::doublings, last_core, slice});
                root.task = add({Task::additions, 0, slice}, doublings);
            }
        }
        if (row > 0) make_head(start, row);
        if (row == leaves_ - 1) add_kernel(0, 0);
    }

    void run(const strategy::TimeStep& step) {
        strategy::for_each_core(step, [this](std::span<const Operation> share) { run_share(share); });
        for (const Operation& operation : step) {
            if (operation.kind != Kind::push && operation.column + operation.row == leaves_ - 1) {
                add_kernel(operation.column, operation.core);
            }
        }
    }

    Program finish() && { return std::move(program_); }

private:
    struct Value {
        int point = 0;
        int task = Task::nothing;
        int readers = 0;
    };

    // Pushed points take the rows after the triangle's.
    Value& value(int column, int row) { return values_[row * (leaves_ + 1) + column]; }
    int row_of(const Operation& op) const { return op.kind == Kind::push ? leaves_ + op.row : op.row; }
    int link_of(const Operation& op) const { return op.kind == Kind::mul ? leaves_ - op.row : op.column - 1; }
    Value& operand(const Operation& op) {
        return op.kind == Kind::mul ? value(op.column, op.row - 1) : value(op.column - 1, row_of(op));
    }

    // A core runs its tasks in order, so awaiting one of them settles all those before it.
    int add(Task task, int first = Task::nothing, int second = Task::nothing) {
        auto next = task.awaits.begin();
        for (const int needed : {std::max(first, second), std::min(first, second)}) {
            if (needed == Task::nothing) continue;
            Task& source = program_.tasks[needed];
            int& seen = seen_[task.core * program_.cores + source.core];
            if (source.core == task.core || needed <= seen) continue;
            *next++ = seen = needed;
            source.is_awaited = true;
        }
        program_.tasks.push_back(task);
        return static_cast<int>(program_.tasks.size()) - 1;
    }

    // Without a fixed basis, what the short ladder would make comes from the kernel by multiplications.
    void make_head(Start start, int row) {
        Value& head = value(0, row);
        head.point = program_.points++;
        if (start == Start::fixed_basis) {
            head.task = add({.kind = Task::short_ladder, .core = 0, .to = head.point});
            return;
        }
        ++value(0, 0).readers;
        for (int i = 1; i <= row; ++i) {
            head.task = add({Task::multiply, 0, leaves_ - i, i == 1 ? 0 : head.point, head.point});
        }
    }

    // The task that makes a curve. Steps of degree 3 and 4 do not need theirs, so about half are never made.
    int curve(int column, int core) {
        if (column > 0 && curves_[column] == Task::nothing) {
            curves_[column] = add({Task::codomain, core, column - 1}, kernels_[column - 1]);
        }
        return curves_[column];
    }

    void add_kernel(int link, int core) {
        const Value& leaf = value(link, leaves_ - 1 - link);
        const int domain = links_[link].needs_domain() ? curve(link, core) : Task::nothing;
        kernels_[link] = add({Task::kernel, core, link, leaf.point}, leaf.task, domain);
        // A curve that is sure to be needed is made beside the evaluations.
        if (link + 1 == leaves_ || links_[link + 1].needs_domain())
            curve(link + 1, (core + 1) % program_.cores);
    }

    void run_share(std::span<const Operation> share) {
        int first_alike = Task::nothing;
        for (const Operation& operation : share) {
            const int link = link_of(operation);
            const bool multiplies = operation.kind == Kind::mul;
            const int other = multiplies ? curve(operation.column, operation.core) : kernels_[link];
            // A value with one reader is overwritten, and stays in the cache.
            const Value from = operand(operation);
            Value& to = value(operation.column, row_of(operation));
            to.point = from.readers == 1 ? from.point : program_.points++;
            to.task = add({multiplies ? Task::multiply : Task::evaluate, operation.core, link, from.point,
                           to.point, operation.column},
                          from.task, other);
            if (first_alike != Task::nothing &&
                links_[program_.tasks[first_alike].index].shape() == links_[link].shape()) {
                ++program_.tasks[first_alike].together;
            } else {
                first_alike = to.task;
            }
        }
    }

    const strategy::Plan& plan_;
    std::span<const Link> links_;
    int leaves_;
    std::unordered_map<int, Value> values_;
    std::vector<int> kernels_;  // tasks, by link
    std::vector<int> curves_;   // tasks, by column
    std::vector<int> seen_;     // [core][other]: the last task of the other that the core has awaited
    Program program_;
};

}  // namespace

Program compile(const Field& f, const strategy::Plan& plan, std::span<const Link> links, Start start,
                std::size_t scalar_bits) {
    Compiler compiler(plan, links);
    compiler.survey(f);
    compiler.begin(start, scalar_bits);
    for (const strategy::TimeStep& step : plan.schedule.steps) compiler.run(step);
    return std::move(compiler).finish();
}

}  // namespace isoforge::core
