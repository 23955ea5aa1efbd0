#include "host/library/strategy/moves.hpp"

#include <algorithm>
#include <array>

namespace isoforge::strategy {

void Move::make(Design& design, Random& random) {
    design_ = &design;
    random_ = &random;
    edits_.clear();
    unborn_.clear();
    first_stage_ = max_leaves;
    last_stage_ = 0;

    struct Option {
        int percent;
        void (Move::*apply)(int leaf);
    };
    static constexpr std::array<Option, 9> options{{
        {20, &Move::nudge},
        {12, &Move::nudge_column},
        {16, &Move::swap_with_neighbour},
        {7, &Move::shorten},
        {14, &Move::join_relative},
        {5, &Move::rotate},
        {4, &Move::copy_pattern},
        {15, &Move::relocate},
        {7, &Move::retime},
    }};
    const Option* option = options.data();
    for (int draw = random.below(100); draw >= option->percent; ++option) {
        draw -= option->percent;
    }
    (this->*option->apply)(random.between(1, last_leaf()));
}

void Move::undo() {
    std::for_each(edits_.rbegin(), edits_.rend(), [](const Edit& edit) { *edit.value = edit.before; });
}

bool Move::is_behind(const Front& front) {
    if (front.known <= last_stage_) {
        return false;
    }
    const auto born = [&](int leaf) {
        return leaf < front.known || std::any_of(
                                         front.strands.begin(), front.strands.end(),
                                         [&](const Strand& strand) { return strand.leaf == leaf; });
    };
    while (!unborn_.empty() && born(unborn_.back())) {
        unborn_.pop_back();
    }
    return unborn_.empty();
}

bool Move::edit(int& value, int after) {
    if (value == after) {
        return false;
    }
    edits_.push_back({&value, std::exchange(value, after)});
    return true;
}

void Move::set_start(int leaf, int column) {
    const int before = start(leaf);
    if (edit(design_->starts[leaf], std::clamp(column, 0, leaf))) {
        first_stage_ = std::min({first_stage_, before, start(leaf)});
        last_stage_ = std::max({last_stage_, before, start(leaf)});
        unborn_.push_back(leaf);
    }
}

// A delay counts from the birth of the strand just below.
void Move::set_delay(int leaf, int delay) {
    if (edit(design_->delay[leaf], delay)) {
        first_stage_ = std::min(first_stage_, leaf == 0 ? 0 : start(leaf - 1));
        last_stage_ = std::max(last_stage_, leaf);
    }
}

void Move::set_eagerness(int leaf, int eagerness) {
    if (edit(design_->eagerness[leaf], eagerness)) {
        first_stage_ = std::min(first_stage_, leaf);
        last_stage_ = std::max(last_stage_, leaf);
    }
}

int Move::parent(int leaf) const {
    int above = leaf + 1;
    while (start(above) > start(leaf)) {
        ++above;
    }
    return above;
}

int Move::near(int leaf, int reach) {
    const int sign = random_->sign();
    return std::clamp(leaf + sign * random_->between(1, reach), 1, last_leaf());
}

int Move::small_step() {
    const int sign = random_->sign();
    return sign * (random_->chance(0.7) ? 1 : random_->between(2, 3));
}

void Move::nudge(int leaf) { set_start(leaf, start(leaf) + small_step()); }

// Moves all the strands that start in one column, or those up to `leaf`.
void Move::nudge_column(int leaf) {
    const int column = start(leaf);
    const int last = column == 0 || random_->chance(0.5) ? leaf : last_leaf();
    const int step = small_step();
    for (int other = column; other <= last; ++other) {
        if (start(other) == column) {
            set_start(other, column + step);
        }
    }
}

void Move::swap_with_neighbour(int leaf) {
    const int other = near(leaf, 3);
    const int shift = random_->chance(0.5) ? other - leaf : 0;  // exchanges lengths, or else columns
    const int column = start(leaf);
    set_start(leaf, start(other) - shift);
    set_start(other, column + shift);
}

void Move::shorten(int leaf) { set_length(leaf, random_->below(12)); }

// Starts where the parent does, or the previous sibling, or a leaf just before.
void Move::join_relative(int leaf) {
    int relative = leaf - 1;
    if (const int kind = random_->below(3); kind == 0) {
        relative = parent(leaf);
    } else if (kind == 1) {
        while (relative > 0 && start(relative) >= start(leaf)) {
            --relative;
        }
    } else {
        relative = std::max(relative - random_->below(3), 0);
    }
    set_start(leaf, start(relative) + (random_->chance(0.3) ? random_->between(-2, 2) : 0));
}

// The strand takes its parent's place in the tree.
void Move::rotate(int leaf) {
    const int above = parent(leaf);
    if (above <= last_leaf()) {
        const int column = random_->chance(0.5) ? start(leaf) : leaf + 1 - random_->below(4);
        set_start(leaf, start(above));
        set_start(above, column);
    }
}

// Repeats the small subtrees of a nearby stretch.
void Move::copy_pattern(int leaf) {
    constexpr int longest = 12;
    const int source = near(leaf, 20);
    const int count = std::min(random_->between(2, 8), last_leaf() + 1 - std::max(leaf, source));
    for (int i = 0; i < count; ++i) {
        if (std::max(length(source + i), length(leaf + i)) < longest) {
            set_length(leaf + i, length(source + i));
        }
    }
}

// Deletes a strand with its column and inserts it elsewhere, which resizes the subtrees in between.
void Move::relocate(int leaf) {
    const int moved_length = length(leaf);
    const int target = near(leaf, random_->chance(0.8) ? 8 : 40);
    if (moved_length > 6 || target == leaf) {
        return;
    }
    const int shift = target > leaf ? -1 : 1;
    const int first = std::min(leaf, target);
    const int last = std::max(leaf, target);
    // A strand that started in either end column may stay or go along.
    const int lowest_moved = first + (shift < 0 ? 1 : random_->below(2));
    const int highest_moved = last - (shift < 0 ? random_->below(2) : 1);
    const auto renumbered = [&](int column) {
        return column + (column >= lowest_moved && column <= highest_moved ? shift : 0);
    };
    for (int other = last + 1; other <= last_leaf(); ++other) {
        if (start(other) <= last) {
            set_start(other, renumbered(start(other)));
        }
    }
    // Corrections first, while the starts still say where the old ones began to count.
    for (int to = leaf; to != target; to -= shift) {
        set_delay(to, design_->delay[to - shift]);
        set_eagerness(to, design_->eagerness[to - shift]);
    }
    for (int to = leaf; to != target; to -= shift) {
        set_start(to, renumbered(start(to - shift)));
    }
    set_length(target, random_->chance(0.5) ? moved_length : random_->below(5));
}

void Move::retime(int leaf) {
    const int value = random_->chance(0.3) ? 0 : random_->between(-4, 4);
    if (random_->chance(0.5)) {
        set_delay(leaf, value);
    } else {
        set_eagerness(leaf, value);
    }
}

}  // namespace isoforge::strategy
