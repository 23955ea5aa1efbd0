#include <algorithm>
#include <bit>
#include <queue>

#include "host/library/strategy/builder.hpp"
#include "host/library/strategy/task_graph.hpp"

namespace isoforge::strategy {
namespace {

class ListScheduler {
public:
    ListScheduler(const Problem& problem, const TaskGraph& graph, const Labels& labels,
                  const Deadline* deadline)
        : problem_(problem),
          graph_(graph),
          labels_(labels),
          builder_(problem, graph.ladder_row(), deadline),
          waits_for_(graph.in_degrees()) {
        for (int task = 0; task < graph.size(); ++task) {
            if (waits_for_[task] == 0) {
                release(task);
            }
        }
    }

    Plan run() && {
        for (int left = graph_.size(); left > 0; left -= static_cast<int>(taken_.size())) {
            const int cores = await_ladder();
            taken_.clear();
            if (problem_.width() > 1) {
                fill_lanes(cores);
            } else {
                fill_cores(cores);
            }
            TimeStep step;
            step.reserve(taken_.size());
            for (const int task : taken_) {
                step.push_back(graph_[task].operation);
                for (const int successor : graph_.successors(task)) {
                    if (--waits_for_[successor] == 0) {
                        release(successor);
                    }
                }
            }
            builder_.add(std::move(step));
        }
        return std::move(builder_).finish();
    }

private:
    // The label in the high half and the task in the low one, so that ties go to the later task.
    using Queue = std::priority_queue<std::uint64_t>;

    void enqueue(int task) {
        Queue& queue = graph_[task].operation.kind == Kind::mul ? multiplications_ : evaluations_;
        queue.push(static_cast<std::uint64_t>(labels_[task]) << 32 | static_cast<std::uint32_t>(task));
    }

    void release(int task) {
        if (builder_.ladder_running() && reads_root(graph_[task].operation)) {
            held_ = task;
        } else {
            enqueue(task);
        }
    }

    // Returns the cores for the next step. With nothing else to do, that step waits for the ladder.
    int await_ladder() {
        const bool idle = multiplications_.empty() && evaluations_.empty();
        if (held_ != TaskGraph::none && (idle || !builder_.ladder_running())) {
            enqueue(std::exchange(held_, TaskGraph::none));
        }
        return idle ? problem_.cores : builder_.free_cores();
    }

    void take(Queue& queue, int count) {
        for (; count > 0 && !queue.empty(); --count) {
            taken_.push_back(static_cast<int>(queue.top() & 0xffffffff));
            queue.pop();
        }
    }

    void fill_cores(int cores) {
        for (; cores > 0; --cores) {
            const bool multiply = !multiplications_.empty() &&
                                  (evaluations_.empty() || multiplications_.top() > evaluations_.top());
            take(multiply ? multiplications_ : evaluations_, 1);
        }
    }

    // Beside a multiplication, each other core takes the evaluations that fit in its time. Otherwise the
    // cores take equal shares that fill a vector, and the rest is left for later.
    void fill_lanes(int cores) {
        const auto& lanes = problem_.lanes;
        if (!multiplications_.empty()) {
            take(multiplications_, 1);
            const LinkCost& link = link_of(problem_, graph_[taken_.front()].operation);
            const auto fitting = std::upper_bound(lanes.begin() + 1, lanes.end(), link.mul / link.iso);
            take(evaluations_, static_cast<int>(fitting - lanes.begin()) * (cores - 1));
        } else {
            const std::size_t each = std::max<std::size_t>(evaluations_.size() / cores, 1);
            take(evaluations_,
                 static_cast<int>(each >= lanes.size() ? lanes.size() : std::bit_floor(each)) * cores);
        }
    }

    const Problem& problem_;
    const TaskGraph& graph_;
    const Labels& labels_;
    PlanBuilder builder_;
    std::vector<int> waits_for_;
    Queue multiplications_;
    Queue evaluations_;
    int held_ = TaskGraph::none;  // the evaluation of the root, while the ladder runs
    std::vector<int> taken_;
};

}  // namespace

Plan schedule_by_labels(const Problem& problem, const TaskGraph& graph, const Labels& labels,
                        const Deadline* deadline) {
    return ListScheduler(problem, graph, labels, deadline).run();
}

Plan schedule_by_precedence(const Problem& problem, const Strategy& strategy, const Deadline* deadline) {
    const TaskGraph graph(problem, strategy);
    Plan plan = schedule_by_labels(problem, graph, hu_labels(graph), deadline);
    keep_cheaper(plan, schedule_by_labels(problem, graph, coffman_graham_labels(graph), deadline));
    return plan;
}

}  // namespace isoforge::strategy
