#include "host/library/strategy/blocks.hpp"

#include <array>
#include <map>
#include <numeric>

#include "host/library/strategy/planners.hpp"
#include "host/library/strategy/seed.hpp"

namespace isoforge::strategy {
namespace {

constexpr int no_block_task = -1;

// An operation of the outline, or, without one, the block in its column.
struct BlockTask {
    Operation operation;
    bool solves_block;
    double cost;
    std::array<int, 2> needs;
    double urgency = 0;  // the longest path from its start to the end of the chain
    double start = 0;
    double end = 0;
};

// The times at which one core is free.
class IdleTimes {
public:
    [[nodiscard]] double earliest(double ready, double length) const {
        return std::max(gaps_[first_gap(ready, length)].first, ready);
    }
    void occupy(double start, double length) {
        const std::size_t at = first_gap(start, length);
        gaps_.insert(gaps_.begin() + static_cast<std::ptrdiff_t>(at), {gaps_[at].first, start});
        gaps_[at + 1].first = start + length;
        std::erase_if(gaps_, [](const auto& gap) { return gap.first >= gap.second; });
    }

private:
    [[nodiscard]] std::size_t first_gap(double ready, double length) const {
        std::size_t at = std::ranges::lower_bound(gaps_, ready, {}, &Gap::second) - gaps_.begin();
        while (std::max(gaps_[at].first, ready) + length > gaps_[at].second) ++at;
        return at;
    }

    using Gap = std::pair<double, double>;
    std::vector<Gap> gaps_{{0, infinity}};
};

class BlockScheduler {
public:
    BlockScheduler(const Problem& problem, double kernel, const Strategy& outline)
        : problem_(problem), link_(problem.chain.front()), blocks_(outline.leaves) {
        for (const int length : {problem.leaves() / blocks_, problem.leaves() / blocks_ + 1})
            interiors_[length] = plan_optimal(basic_problem(length, link_.mul, link_.iso, 1));
        list_tasks(outline, kernel);
        place_tasks();
    }

    // The constants of each step travel too. That takes 0.4 to 0.9 of a hand-over on Zen 5.
    [[nodiscard]] double finish() const {
        return std::ranges::max(tasks_, {}, &BlockTask::end).end + problem_.leaves() * problem_.sync / 2;
    }

    // Each operation gets a time step of its own, in the order of the tasks' starts.
    [[nodiscard]] Plan plan() const {
        Plan result{problem_, {}, finish()};
        for (const int index : order_by([](const BlockTask& task) { return task.start; }))
            expand(result.schedule.steps, tasks_[index]);
        return result;
    }

private:
    // Ties keep the order of the list, in which a task follows those that it needs.
    [[nodiscard]] std::vector<int> order_by(double (*key)(const BlockTask&)) const {
        std::vector<int> order(tasks_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](int index) { return std::pair(key(tasks_[index]), index); });
        return order;
    }

    [[nodiscard]] int first_leaf(int block) const { return block * problem_.leaves() / blocks_; }
    [[nodiscard]] int length(int block) const { return first_leaf(block + 1) - first_leaf(block); }
    [[nodiscard]] int row_of(int outline_row) const {
        return problem_.leaves() - first_leaf(blocks_ - outline_row);
    }

    void list_tasks(const Strategy& outline, double kernel) {
        std::vector<int> latest(blocks_ + problem_.pushed, no_block_task);  // in each row
        const auto add = [&](const BlockTask& task) {
            tasks_.push_back(task);
            return static_cast<int>(tasks_.size()) - 1;
        };
        auto next = outline.operations.begin();
        for (int column = 0, solved = no_block_task; column < blocks_; ++column) {
            for (; next != outline.operations.end() && next->column == column; ++next) {
                const int row = next->row;
                latest[row] =
                    next->kind == Kind::mul
                        ? add({*next,
                               false,
                               length(blocks_ - row) * link_.mul,
                               {latest[row - 1], no_block_task}})
                        : add({*next, false, length(column - 1) * link_.iso, {latest[row], solved}});
            }
            solved = add({{.column = column},
                          true,
                          interiors_[length(column)].cost + length(column) * kernel,
                          {latest[blocks_ - 1 - column], no_block_task}});
            for (int point = 0; point < problem_.pushed; ++point) {
                int& last = latest[blocks_ + point];
                last =
                    add({{Kind::push, column + 1, point}, false, length(column) * link_.iso, {last, solved}});
            }
        }
    }

    // Topcuoglu, Hariri and Wu's HEFT: the most urgent task first, wherever it ends soonest. Half of a
    // hand-over passes before the reader can start, and it spends the other half in fetching.
    void place_tasks() {
        for (std::size_t i = tasks_.size(); i-- > 0;) {
            BlockTask& task = tasks_[i];
            task.urgency += task.cost;
            for (const int needed : task.needs) {
                if (needed != no_block_task)
                    tasks_[needed].urgency = std::max(tasks_[needed].urgency, task.urgency);
            }
        }
        std::vector<IdleTimes> cores(problem_.cores);
        for (const int index : order_by([](const BlockTask& task) { return -task.urgency; })) {
            BlockTask& task = tasks_[index];
            double length = task.end = infinity;
            for (int core = 0; core < problem_.cores; ++core) {
                double ready = 0;
                double cost = task.cost;
                for (const int needed : task.needs) {
                    if (needed == no_block_task) continue;
                    const double half = tasks_[needed].operation.core == core ? 0 : problem_.sync / 2;
                    ready = std::max(ready, tasks_[needed].end + half);
                    cost += half;
                }
                const double start = cores[core].earliest(ready, cost);
                if (start + cost >= task.end) continue;
                task.operation.core = core;
                task.start = start;
                task.end = start + (length = cost);
            }
            cores[task.operation.core].occupy(task.start, length);
        }
    }

    void expand(std::vector<TimeStep>& steps, const BlockTask& task) const {
        const auto [kind, column, row, core] = task.operation;
        if (task.solves_block) {
            for (const TimeStep& step : interiors_.at(length(column)).schedule.steps) {
                const Operation& inner = step.front();
                steps.push_back({{inner.kind, first_leaf(column) + inner.column,
                                  row_of(blocks_ - 1 - column) + inner.row, core}});
            }
        } else if (kind == Kind::mul) {
            for (int to = row_of(row - 1) + 1; to <= row_of(row); ++to)
                steps.push_back({{kind, first_leaf(column), to, core}});
        } else {
            for (int to = first_leaf(column - 1) + 1; to <= first_leaf(column); ++to)
                steps.push_back({{kind, to, kind == Kind::push ? row : row_of(row), core}});
        }
    }

    const Problem& problem_;
    LinkCost link_;
    int blocks_;
    std::map<int, Plan> interiors_;  // by length
    std::vector<BlockTask> tasks_;   // after those that they need
};

}  // namespace

// Blocks lie on the critical path, and operations between them do not. So the best outlines are those for
// more cores than there are, which branch off earlier.
Plan plan_in_blocks(const Problem& problem, double kernel) {
    constexpr int fewest_blocks = 4;
    constexpr double least_gain = 1.05;  // for waking the other cores, which the model leaves out
    check(problem);
    Problem serial = problem;
    serial.cores = 1;
    Plan alone = plan_quick(serial);
    alone.cost += problem.leaves() * kernel;

    std::optional<BlockScheduler> best;
    for (const int length : {3, 4, 6}) {
        const int blocks = problem.leaves() / length;
        if (problem.cores == 1 || blocks < fewest_blocks) break;
        for (const int more_cores : {1, 2}) {
            const LinkCost& link = problem.chain.front();
            const int cores = std::min(problem.cores + more_cores, max_cores);
            const Design outline = preset_design(basic_problem(blocks, link.mul, link.iso, cores));
            BlockScheduler candidate(problem, kernel, from_starts(outline.starts));
            if (!best || candidate.finish() < best->finish()) best.emplace(std::move(candidate));
        }
    }
    return best && least_gain * best->finish() < alone.cost ? best->plan() : std::move(alone);
}

}  // namespace isoforge::strategy
