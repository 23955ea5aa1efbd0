#include <algorithm>
#include <limits>
#include <stdexcept>
#include <unordered_map>

#include "host/library/strategy/builder.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/library/strategy/random.hpp"
#include "host/library/strategy/task_graph.hpp"
#include "host/toolkit/research/research.hpp"

namespace isoforge::strategy {
namespace {

// An action is the seed from which its tasks are drawn, so that a state can remember one in a word.
using ActionBits = std::uint64_t;
// A state is the set of finished tasks, known by the XOR of a random word for each.
using State = std::uint64_t;

struct Experience {
    State from;
    ActionBits action;
    double cost;
    State to;
};

// The decision process of scheduling one strategy.
class Environment {
public:
    Environment(const Problem& problem, const TaskGraph& graph)
        : problem_(problem), graph_(graph), waits_for_(graph.in_degrees()) {
        for (int task = 0; task < graph.size(); ++task) {
            state_ ^= word(task);  // so that the last state is 0
            if (waits_for_[task] == 0) {
                ready_.push_back(task);
            }
        }
    }

    State state() const { return state_; }
    bool finished() const { return ready_.empty(); }

    Experience preview(ActionBits action) {
        draw(action);
        Experience transition{state_, action, 0, state_};
        for (const int task : drawn_) {
            transition.cost = std::max(transition.cost, price_of(task));
            transition.to ^= word(task);
        }
        transition.cost += drawn_.size() > 1 ? problem_.sync : 0;
        return transition;
    }

    Experience take(ActionBits action) {
        const Experience transition = preview(action);
        state_ = transition.to;
        for (const int task : drawn_) {
            std::erase(ready_, task);
            for (const int successor : graph_.successors(task)) {
                if (--waits_for_[successor] == 0) {
                    ready_.insert(std::lower_bound(ready_.begin(), ready_.end(), successor), successor);
                }
            }
        }
        return transition;
    }

    TimeStep last_step() const {
        TimeStep step;
        for (const int task : drawn_) {
            step.push_back(graph_[task].operation);
        }
        return step;
    }

private:
    static State word(int task) { return Random(task).next(); }
    double price_of(int task) const { return price(problem_, graph_[task].operation); }

    // Some optimal schedule fills each step as far as its dearest operation allows (Lemma 6.11). So an action
    // is a full step of any tasks, or of the cheaper ones; or one task, if that saves synchronising.
    void draw(ActionBits action) {
        Random random(action);
        drawn_ = ready_;
        if (random.chance(0.25)) {
            const double ceiling = price_of(ready_[random.below(ready_.size())]);
            std::erase_if(drawn_, [&](int task) { return price_of(task) > ceiling; });
        }
        const bool alone = problem_.sync > 0 && random.chance(0.25);
        const int count = std::min(alone ? 1 : problem_.cores, static_cast<int>(drawn_.size()));
        for (int i = 0; i < count; ++i) {
            std::swap(drawn_[i], drawn_[i + random.below(drawn_.size() - i)]);
        }
        drawn_.resize(count);
    }

    const Problem& problem_;
    const TaskGraph& graph_;
    std::vector<int> waits_for_;
    std::vector<int> ready_;  // sorted, so that an action means the same on each visit
    std::vector<int> drawn_;
    State state_ = 0;
};

// Algorithm 6.4: a state's value is the least cost from it to the end that has been seen.
class Agent {
public:
    Agent(const Problem& problem, const TaskGraph& graph, std::uint64_t seed, Update update)
        : problem_(problem),
          start_(problem, graph),
          random_(seed),
          update_(update),
          exploration_(2.0 * std::min(problem.cores, 4) / (graph.size() + 20)) {}

    void run_episode(DeadlineWatch& watch) {
        Environment environment = start_;
        std::vector<Experience> episode;
        double cost = 0;
        while (!environment.finished()) {
            watch.count_turn();
            episode.push_back(
                environment.take(random_.chance(exploration_) ? random_.next() : greedy(environment)));
            cost += episode.back().cost;
            if (update_ == Update::online) {
                learn(episode.back());
            }
        }
        if (update_ == Update::offline) {
            learn_backwards(episode);
        }
        if (cost < best_cost_) {
            best_cost_ = cost;
            best_episode_ = std::move(episode);
        }
        constexpr std::size_t max_states = 1 << 22;  // about 250 MB
        if (values_.size() > max_states) {
            values_.clear();
            learn_backwards(best_episode_);
        }
    }

    Plan best_plan() const {
        Environment environment = start_;
        PlanBuilder builder(problem_);
        for (const Experience& transition : best_episode_) {
            environment.take(transition.action);
            builder.add(environment.last_step());
        }
        return std::move(builder).finish();
    }

private:
    struct Value {
        double cost = infinity;
        ActionBits action = 0;
    };

    Value value(State state) const {
        const auto found = values_.find(state);
        return state == 0 ? Value{0} : found == values_.end() ? Value{} : found->second;
    }

    // There are too many actions to list. The contenders are the best one known, or else a few at random.
    ActionBits greedy(Environment& environment) {
        constexpr int contenders = 4;
        Value best = value(environment.state());
        if (best.cost == infinity) {
            for (int i = 0; i < contenders; ++i) {
                const Experience transition = environment.preview(random_.next());
                if (const double cost = transition.cost + value(transition.to).cost; cost <= best.cost) {
                    best = {cost, transition.action};
                }
            }
        }
        return best.action;
    }

    // A tie replaces the action, so that the policy drifts among equally good schedules.
    void learn(const Experience& transition) {
        const double cost = transition.cost + value(transition.to).cost;
        if (cost < infinity && cost <= value(transition.from).cost * (1 + 1e-12)) {
            values_[transition.from] = {cost, transition.action};
        }
    }

    void learn_backwards(const std::vector<Experience>& episode) {
        std::for_each(episode.rbegin(), episode.rend(),
                      [&](const Experience& transition) { learn(transition); });
    }

    const Problem& problem_;
    Environment start_;
    Random random_;
    Update update_;
    double exploration_;  // a few times an episode
    std::unordered_map<State, Value> values_;
    std::vector<Experience> best_episode_;
    double best_cost_ = infinity;
};

}  // namespace

Plan plan_rl(const Problem& problem, const Effort& effort, Update update) {
    check(problem);
    if (problem.ladder > 0 || problem.width() > 1) {
        throw std::invalid_argument("rl takes no ladder and no lanes; use best");
    }
    const Budget budget(effort, 10'000);
    const TaskGraph graph(problem, strategy_of(problem, plan_pcs(problem, budget.part(0, 0.5)).schedule));
    Agent agent(problem, graph, effort.seed, update);
    DeadlineWatch watch(effort.deadline);
    agent.run_episode(watch);
    in_time([&] {
        for (std::uint64_t episodes = 1; budget.allows(episodes); ++episodes) agent.run_episode(watch);
    });
    return agent.best_plan();
}

}  // namespace isoforge::strategy
