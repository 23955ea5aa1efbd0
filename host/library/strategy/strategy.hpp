// A strategy says which points of the triangle are computed, and from which neighbour, but not when.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {

// The compact form, one column a leaf: 0 <= starts[b] <= b, and the last is 0. The strand of leaf b runs
// along its row from that column, where it is multiplied down from the nearest strand above. Every such
// vector is a well-formed strategy, and all canonical strategies are among them.
using Starts = std::vector<int>;

// A well-formed strategy: one path from (0, 0) to each leaf.
struct Strategy {
    int leaves = 1;
    std::vector<Operation> operations;  // by column, then by row

    bool operator==(const Strategy&) const = default;
};

// Follows each leaf back to (0, 0). multiplied(column, row) says how an inner vertex is reached.
template <class Choice>
Strategy trace_strategy(int leaves, Choice multiplied) {
    Strategy strategy{leaves, {}};
    std::vector<int> needed;  // rows of this column, deepest first
    std::vector<int> needed_left;
    for (int column = leaves - 1; column >= 0; --column) {
        needed.swap(needed_left);
        needed.insert(needed.begin(), leaves - 1 - column);
        needed_left.clear();
        int done = leaves;
        for (int row : needed) {
            if (row >= done) {
                continue;
            }
            for (; row > 0 && (column == 0 || multiplied(column, row)); --row) {
                strategy.operations.push_back({Kind::mul, column, row});
            }
            if (column > 0) {
                strategy.operations.push_back({Kind::iso, column, row});
                needed_left.push_back(row);
            }
            done = row;
        }
    }
    std::reverse(strategy.operations.begin(), strategy.operations.end());
    return strategy;
}

Strategy from_starts(const Starts& starts);

// The strategy that a valid schedule follows, without any operation that leads to no leaf.
Strategy strategy_of(const Problem& problem, const Schedule& schedule);

// The column in which each leaf's path leaves those of the later leaves. It undoes from_starts; for other
// strategies it gives the one that does the same multiplications before the evaluations that led to them.
Starts starts_of(const Strategy& strategy);

// The linear representation of a canonical strategy, which SIKE-style code takes: for each split, in
// preorder, its number of multiplications.
std::optional<std::vector<int>> splits_of(const Strategy& strategy);
Strategy from_splits(std::span<const int> splits);

}  // namespace isoforge::strategy
