// A list scheduler for strategies given as Starts. It never builds the task graph: its whole state is the
// few strands that are under way, so the annealer can stop it at any kernel, and resume it there.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/strategy.hpp"

namespace isoforge::strategy {

class PlanBuilder;

// How the scheduler chooses among ready operations. An operation's key is the slack, in steps, that its
// strand has for reaching the lowest leaf that hangs from it; the least key is the most urgent. A step costs
// as much as its dearest operation, so the dear ones are held back, and then run together.
struct Policy {
    double first_pace = 1;  // steps expected between the first two leaves, beyond the one that they need
    double last_pace = 1;   // the same between the last two
    double packing = 0;     // lowers the keys of dear operations, once a step takes any
    double eagerness = 0;  // a step takes dear operations if one's key is within this of the cheap ones' best
    double crowding = 0;   // added to `eagerness` for each further dear operation that would run
    int width = 1;         // lanes that a core may fill
};

// A strategy, with corrections to the policy, one of each for every leaf.
struct Design {
    Policy policy;
    Starts starts;
    std::vector<int> delay;      // added to the keys of strands on their way to this leaf
    std::vector<int> eagerness;  // added to the policy's, while this kernel is the next

    Design(const Policy& chosen_policy, Starts chosen_starts);
};

// A point on its way to a leaf. It is multiplied down to the leaf's row, and then evaluated along it.
struct Strand {
    std::int16_t leaf;    // the number of leaves, for a pushed point
    std::int16_t low;     // leaves low..leaf still hang from it
    std::int16_t column;  // its order is the product of degrees column..top
    std::int16_t top;
    std::int16_t child;  // the next strand to branch off, and its column
    std::int16_t fork;
    std::int32_t key;
    float price;  // of its next operation
};

// The state of the scheduler at the moment when a kernel becomes known.
struct Front {
    int known = 0;                // kernels so far
    double ladder_left = 0;       // time until the root is there
    std::vector<Strand> strands;  // highest leaf first
};

// In units of the chain's mean dearer operation.
struct Spent {
    double time = 0;
    double work = 0;  // the operations of the strands that were born
};

class StrandScheduler {
public:
    StrandScheduler(Problem problem, Design design, const Deadline* deadline = nullptr);

    const Problem& problem() const { return problem_; }
    const Deadline* deadline() const { return watch_.deadline(); }
    double unit() const { return unit_; }
    // A design's policy must stay as it is. After changing the rest, refresh() any front that is resumed.
    Design& design() { return design_; }
    void refresh(Front& front) const;
    // Exchanges degrees `link` and `link + 1`, which voids every front.
    void swap_links(int link);

    // Runs until the next kernel is known; after the last one, until the pushed points are through.
    Spent advance(Front& front) { return advance(front, nullptr); }
    // How much more work `front` has left than `other`, if the same strands are live in both.
    std::optional<double> lag(const Front& front, const Front& other) const;

    double cost();
    Plan plan();

private:
    struct Ready {
        int strand;
        std::int32_t key;
        float price;
    };

    void tabulate();
    Spent advance(Front& front, PlanBuilder* builder);
    Spent begin(Front& front) const;
    int gather(const Front& front);
    int hold_back_dear(int ready, int cores, int known);
    void sort_most_urgent(int ready, int wanted);
    double pick(const Front& front, int& ready);
    double pick_for_lanes(const Front& front, int& ready, int cores);
    double execute(Front& front, int picked);
    double branch(Front& front, int parent) const;
    void find_child(Strand& strand) const;
    void appraise(Strand& strand) const;
    Operation next_operation(const Front& front, int index) const;

    Problem problem_;
    Design design_;
    DeadlineWatch watch_;
    double unit_ = 0;
    double sync_ = 0;
    std::int32_t packing_;
    std::int32_t eagerness_;
    std::int32_t crowding_;
    std::vector<float> prices_;        // by link: evaluation, then multiplication
    std::vector<double> muls_before_;  // sums over the links before each index
    std::vector<double> isos_before_;
    std::vector<std::int32_t> distance_;  // the same for the weight of a link in keys
    std::vector<std::int32_t> deadline_;  // by leaf
    std::vector<Ready> ready_;
    std::vector<int> parents_;
};

}  // namespace isoforge::strategy
