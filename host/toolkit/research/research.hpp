// The research methods of Phalakarn, "On Parallel Computation of Large Smooth-Degree Isogeny", which no
// protocol has to link. Each throws std::invalid_argument for a problem that it cannot take.
#pragma once

#include <optional>
#include <string>

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {

inline constexpr int max_exact_leaves = 16;
inline constexpr int max_base_leaves = 14;
inline constexpr int max_base_cores = 8;
inline constexpr double default_ilp_seconds = 10;

struct BoundedPlan {
    Plan plan;
    double bound;               // no schedule costs less
    bool is_cut_short = false;  // by a deadline, so that the plan may lack what its method promises
    Effort effort_left = {};    // for assess()
};

// The integer program (section 4.2.1), asked for a schedule that is cheaper than `incumbent`.
BoundedPlan improve_exactly(Plan incumbent, const Effort& effort);

// Up to max_exact_leaves, the integer program; an iteration is a node of the solver. Above, samples of PCP
// strategies built on the shipped base cases (section 4.2.2). Throws std::runtime_error without a solver.
BoundedPlan plan_ilp(const Problem& problem, const Effort& effort = {});

// One line of base_cases.inc. `effort` is the solver's.
std::string base_case_line(int leaves, int cores, const Effort& effort);

struct Breeding {
    enum class Encoding { binary, ternary } encoding = Encoding::binary;
    static constexpr int usual_population = 50;
    std::optional<int> population = {};  // by default the usual one, or the largest that fits
};

// The genetic algorithm (section 6.2), with Hu's scheduler as the fitness. An iteration is a generation.
Plan plan_ga(const Problem& problem, const Effort& effort = {}, const Breeding& breeding = {});

// Whether values are updated at each step, or backwards after each episode.
enum class Update { online, offline };

// Q-learning (section 6.3) of a schedule for the strategy of plan_pcs. An iteration is an episode.
Plan plan_rl(const Problem& problem, const Effort& effort = {}, Update update = Update::offline);

}  // namespace isoforge::strategy
