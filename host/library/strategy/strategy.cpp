#include "host/library/strategy/strategy.hpp"

#include <utility>

namespace isoforge::strategy {
namespace {

// One flag for each vertex of the triangle.
class VertexSet {
public:
    explicit VertexSet(int leaves) : leaves_(leaves), flags_(leaves_ * leaves_) {}

    std::vector<bool>::reference operator()(int column, int row) { return flags_[column * leaves_ + row]; }

    void add_products(std::span<const Operation> operations) {
        for (const Operation& operation : operations) {
            if (operation.kind == Kind::mul) {
                (*this)(operation.column, operation.row) = true;
            }
        }
    }

private:
    std::size_t leaves_;
    std::vector<bool> flags_;
};

// Visits the splits of a canonical strategy in preorder. split(first, last) returns the last leaf of the
// subtree that is multiplied down.
template <class Split>
void walk_splits(int leaves, Split split) {
    std::vector<std::pair<int, int>> pending{{0, leaves - 1}};
    while (!pending.empty()) {
        const auto [first, last] = pending.back();
        pending.pop_back();
        if (first < last) {
            const int middle = split(first, last);
            pending.emplace_back(middle + 1, last);
            pending.emplace_back(first, middle);
        }
    }
}

}  // namespace

Strategy from_starts(const Starts& starts) {
    const int leaves = static_cast<int>(starts.size());
    return trace_strategy(leaves, [&](int column, int row) { return column <= starts[leaves - 1 - row]; });
}

Strategy strategy_of(const Problem& problem, const Schedule& schedule) {
    VertexSet products(problem.leaves());
    for (const TimeStep& step : schedule.steps) {
        products.add_products(step);
    }
    return trace_strategy(problem.leaves(),
                          [&](int column, int row) -> bool { return products(column, row); });
}

Starts starts_of(const Strategy& strategy) {
    VertexSet products(strategy.leaves);
    products.add_products(strategy.operations);
    VertexSet visited(strategy.leaves);
    visited(0, 0) = true;
    Starts starts(strategy.leaves);
    for (int leaf = strategy.leaves - 1; leaf >= 0; --leaf) {
        int column = leaf;
        int row = strategy.leaves - 1 - leaf;
        while (!visited(column, row)) {
            visited(column, row) = true;
            --(products(column, row) ? row : column);
        }
        starts[leaf] = column;
    }
    return starts;
}

std::optional<std::vector<int>> splits_of(const Strategy& strategy) {
    const Starts starts = starts_of(strategy);
    std::vector<int> splits;
    walk_splits(strategy.leaves, [&](int first, int last) {
        int middle = last - 1;
        while (middle > first && starts[middle] != first) {
            --middle;
        }
        splits.push_back(last - middle);
        return middle;
    });
    return from_splits(splits) == strategy ? std::optional(splits) : std::nullopt;
}

Strategy from_splits(std::span<const int> splits) {
    Starts starts(splits.size() + 1);
    auto next = splits.begin();
    walk_splits(static_cast<int>(starts.size()), [&](int first, int last) {
        const int middle = last - *next++;
        starts.at(middle) = first;
        return middle;
    });
    return from_starts(starts);
}

}  // namespace isoforge::strategy
