#include "host/library/strategy/task_graph.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "host/library/strategy/builder.hpp"

namespace isoforge::strategy {
namespace {

// The first row below the root at which the paths part, or the first leaf's.
int first_fork(const Strategy& strategy) {
    const auto fork = std::find_if(
        strategy.operations.begin(), strategy.operations.end(),
        [](const Operation& op) { return op.kind == Kind::iso && op.column == 1 && op.row > 0; });
    return fork == strategy.operations.end() ? strategy.leaves - 1 : fork->row;
}

}  // namespace

TaskGraph::TaskGraph(const Problem& problem, const Strategy& strategy)
    : ladder_row_(overlaps_ladder(problem) ? first_fork(strategy) : 0) {
    const int leaves = problem.leaves();
    tasks_.reserve(strategy.operations.size() + static_cast<std::size_t>(problem.pushed) * leaves);
    std::vector<int> latest(leaves, none);  // by row; in the end, the task that makes the row's leaf
    for (const Operation& operation : std::span(strategy.operations).subspan(ladder_row_)) {
        tasks_.push_back(
            {operation, operation.kind == Kind::mul
                            ? std::array{latest[operation.row - 1], none}
                            : std::array{latest[operation.row], latest[leaves - operation.column]}});
        latest[operation.row] = size() - 1;
    }
    for (int point = 0; point < problem.pushed; ++point) {
        for (int column = 1; column <= leaves; ++column) {
            tasks_.push_back(
                {{Kind::push, column, point}, {column > 1 ? size() - 1 : none, latest[leaves - column]}});
        }
    }
    drop_transitive_edges(latest);
    index_successors();
}

// An edge is transitive exactly if it leads to an evaluation from a point that is multiplied down to the
// kernel of that evaluation (Lemma 4.7).
void TaskGraph::drop_transitive_edges(const std::vector<int>& kernels) {
    std::vector<bool> above_kernel(size());
    for (int task : kernels) {
        while (task != none && tasks_[task].operation.kind == Kind::mul) {
            task = tasks_[task].needs[0];
            if (task != none) {
                above_kernel[task] = true;
            }
        }
    }
    for (auto& [operation, needs] : tasks_) {
        if (operation.kind == Kind::iso && needs[0] != none && above_kernel[needs[0]]) {
            needs[0] = none;
        }
    }
}

void TaskGraph::index_successors() {
    offsets_.assign(size() + 1, 0);
    for (const Node& task : tasks_) {
        for (const int need : task.needs) {
            if (need != none) {
                ++offsets_[need];
            }
        }
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    successors_.resize(offsets_.back());
    for (int task = size() - 1; task >= 0; --task) {
        for (const int need : tasks_[task].needs) {
            if (need != none) {
                successors_[--offsets_[need]] = task;
            }
        }
    }
}

std::vector<int> TaskGraph::in_degrees() const {
    std::vector<int> degrees(size());
    for (const int task : successors_) {
        ++degrees[task];
    }
    return degrees;
}

Labels hu_labels(const TaskGraph& graph) {
    Labels labels(graph.size());
    for (int task = graph.size() - 1; task >= 0; --task) {
        for (const int successor : graph.successors(task)) {
            labels[task] = std::max(labels[task], labels[successor] + 1);
        }
    }
    return labels;
}

// A task whose last successor has just been labelled sorts after all that were waiting, so a queue keeps the
// lexicographic order. Only two tasks that become free together have to be compared.
Labels coffman_graham_labels(const TaskGraph& graph) {
    Labels labels(graph.size());
    const auto successor_labels = [&](int task) {
        Labels list;
        for (const int successor : graph.successors(task)) {
            list.push_back(labels[successor]);
        }
        std::sort(list.begin(), list.end(), std::greater());
        return list;
    };
    std::vector<std::size_t> unlabelled(graph.size());
    std::vector<int> queue;
    for (int task = 0; task < graph.size(); ++task) {
        unlabelled[task] = graph.successors(task).size();
        if (unlabelled[task] == 0) {
            queue.push_back(task);
        }
    }
    for (int next = 0; next < graph.size(); ++next) {
        labels[queue[next]] = next + 1;
        const std::size_t before = queue.size();
        for (const int need : graph[queue[next]].needs) {
            if (need != TaskGraph::none && --unlabelled[need] == 0) {
                queue.push_back(need);
            }
        }
        if (queue.size() == before + 2 && successor_labels(queue.back()) < successor_labels(queue[before])) {
            std::swap(queue.back(), queue[before]);
        }
    }
    return labels;
}

}  // namespace isoforge::strategy
