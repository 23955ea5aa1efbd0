// Precedence-constrained scheduling (Phalakarn, "On Parallel Computation of Large Smooth-Degree Isogeny").
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/strategy.hpp"

namespace isoforge::strategy {

// The operations of a strategy and of the pushed points, with what each must wait for, and no transitive
// edge. If the problem lets a ladder overlap, that ladder replaces the first run of multiplications.
class TaskGraph {
public:
    static constexpr int none = -1;

    struct Node {
        Operation operation;
        std::array<int, 2> needs;  // the tasks that make its operand and its kernel, or `none`
    };

    TaskGraph(const Problem& problem, const Strategy& strategy);

    int size() const { return static_cast<int>(tasks_.size()); }
    int ladder_row() const { return ladder_row_; }
    // Tasks are numbered in a topological order.
    const Node& operator[](int task) const { return tasks_[task]; }
    std::span<const int> successors(int task) const {
        return {successors_.data() + offsets_[task], successors_.data() + offsets_[task + 1]};
    }
    // How many tasks each task waits for.
    std::vector<int> in_degrees() const;

private:
    void drop_transitive_edges(const std::vector<int>& kernels);
    void index_successors();

    int ladder_row_ = 0;
    std::vector<Node> tasks_;
    std::vector<int> offsets_;
    std::vector<int> successors_;
};

// A priority for each task; the highest runs first.
using Labels = std::vector<int>;

// The length of the longest path from each task.
Labels hu_labels(const TaskGraph& graph);
// Coffman and Graham's refinement, which is optimal for unit costs on two cores.
Labels coffman_graham_labels(const TaskGraph& graph);

// Runs the ready tasks with the highest labels, step by step (the thesis's Algorithm 4.4). A ladder holds one
// core and the root until it ends (Algorithm 5.1); lanes are filled by Algorithm 5.2.
Plan schedule_by_labels(const Problem& problem, const TaskGraph& graph, const Labels& labels,
                        const Deadline* deadline = nullptr);

// The cheaper of the two labellings.
Plan schedule_by_precedence(const Problem& problem, const Strategy& strategy,
                            const Deadline* deadline = nullptr);

}  // namespace isoforge::strategy
