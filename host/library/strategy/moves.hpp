#pragma once

#include <vector>

#include "host/library/strategy/random.hpp"
#include "host/library/strategy/strands.hpp"

namespace isoforge::strategy {

// One random change to a design, with the stretch of the schedule that it touches.
class Move {
public:
    // Leaves `design` a valid one. The chain must have three leaves or more.
    void make(Design& design, Random& random);
    void undo();

    bool empty() const { return edits_.empty(); }
    // The schedule is as before until this many kernels are known.
    int first_stage() const { return first_stage_; }
    // Whether the change lies wholly in the past of `front`. Fronts must be given in order.
    bool is_behind(const Front& front);

private:
    struct Edit {
        int* value;
        int before;
    };

    bool edit(int& value, int after);
    void set_start(int leaf, int column);
    void set_length(int leaf, int length) { set_start(leaf, leaf - length); }
    void set_delay(int leaf, int delay);
    void set_eagerness(int leaf, int eagerness);

    int last_leaf() const { return static_cast<int>(design_->starts.size()) - 2; }  // the root never moves
    int start(int leaf) const { return design_->starts[leaf]; }
    int length(int leaf) const { return leaf - start(leaf); }
    int parent(int leaf) const;
    int near(int leaf, int reach);
    int small_step();

    void nudge(int leaf);
    void nudge_column(int leaf);
    void swap_with_neighbour(int leaf);
    void shorten(int leaf);
    void join_relative(int leaf);
    void rotate(int leaf);
    void copy_pattern(int leaf);
    void relocate(int leaf);
    void retime(int leaf);

    Design* design_ = nullptr;
    Random* random_ = nullptr;
    std::vector<Edit> edits_;
    std::vector<int> unborn_;  // changed strands
    int first_stage_ = 0;
    int last_stage_ = 0;
};

}  // namespace isoforge::strategy
