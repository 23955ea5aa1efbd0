#include <algorithm>
#include <limits>
#include <stdexcept>

#include "host/library/strategy/min_plus.hpp"
#include "host/library/strategy/per_curve.hpp"

namespace isoforge::strategy {
namespace {

std::size_t cells_per_depth(std::size_t leaves, bool uniform) {
    return uniform ? leaves : leaves * (leaves + 1) / 2;
}

}  // namespace

int PerCurveTable::depth_of(const Problem& problem) {
    return problem.width() > 1 ? problem.leaves() : std::min(problem.cores, problem.leaves());
}

bool PerCurveTable::fits(const Problem& problem) {
    constexpr std::size_t max_cells = std::size_t{1} << 24;  // 128 MB; one core or one degree always fits
    return cells_per_depth(problem.leaves(), problem.uniform()) * depth_of(problem) <= max_cells;
}

PerCurveTable::PerCurveTable(const Problem& problem, const Deadline* deadline,
                             std::vector<BaseCase> base_cases)
    : leaves_(problem.leaves()),
      uniform_(problem.uniform()),
      depth_(depth_of(problem)),
      base_cases_(std::move(base_cases)),
      muls_(leaves_),
      full_steps_(leaves_ + 1) {
    if (!fits(problem)) {
        throw std::invalid_argument(
            "the chain is too long for a per-curve table over several degrees: leaves^2 "
            "times cores (with lanes, leaves^3) must stay under 2^25");
    }
    toll_.resize(static_cast<std::size_t>(depth_) * leaves_);
    table_.resize(cells_per_depth(leaves_, uniform_) * depth_);

    DeadlineWatch watch(deadline);
    std::optional<Batches> batches;
    for (int h = 0; h < leaves_; ++h) {
        watch.count_turn();
        const LinkCost& link = problem.chain[h];
        if (h == 0 || link != problem.chain[h - 1]) {
            batches.emplace(problem, link, depth_ + problem.pushed);
        }
        muls_[h] = h == 0 ? 0 : muls_[h - 1] + link.mul;
        full_steps_[h + 1] = full_steps_[h] + batches->cost(depth_);
        for (int r = 0; r < depth_; ++r) {
            toll_[r * leaves_ + h] = batches->cost(r + 1 + problem.pushed) - muls_[h] + wrap_cost(h, r);
        }
    }
    std::vector<double> row(toll_.size());
    for (int first = uniform_ ? 0 : leaves_ - 1; first >= 0; --first) {
        fill(first, row, watch);
    }
}

// With one degree the columns overlap, so that subtrees of equal size share a cell.
std::size_t PerCurveTable::column(int last, int waiting) const {
    return waiting * cells_per_depth(leaves_, uniform_) +
           (uniform_ ? leaves_ - 1 - last : cells_per_depth(last, false));
}

// Computes C(first, b, r) for every b and r. `row` holds a copy along b, so that the inner loop is
// contiguous.
void PerCurveTable::fill(int first, std::vector<double>& row, DeadlineWatch& watch) {
    for (int last = first; last < leaves_; ++last) {
        const int size = last - first + 1;
        // No more points can wait than there are leaves outside the subtree.
        for (int r = 0; r < depth_ && r <= leaves_ - size; ++r) {
            watch.count_turn();
            double least = 0;
            if (size > 1) {
                least = least_sum(&row[above(r) * leaves_], &table_[column(last, r)] + 1, &toll_[r * leaves_],
                                  first, last) +
                        muls_[last] - wrap_cost(first, r);
            }
            for (const BaseCase& base : base_cases_) {
                least = std::min(least, base_cost(base, size, r));
            }
            row[r * leaves_ + last] = table_[column(last, r) + first] = least;
        }
    }
}

double PerCurveTable::base_cost(const BaseCase& base, int leaves, int waiting) const {
    return std::ssize(base.starts) == leaves && waiting < std::ssize(base.cost) ? base.cost[waiting]
                                                                                : infinity;
}

double PerCurveTable::split_cost(int first, int middle, int last, int waiting) const {
    return table_[column(middle, above(waiting)) + first] + table_[column(last, waiting) + middle + 1] +
           toll_[waiting * leaves_ + middle] + muls_[last] - wrap_cost(first, waiting);
}

Starts PerCurveTable::sample(Random& random, std::optional<int> head) const {
    Starts starts(leaves_);
    if (head) {
        choose(starts, 0, *head, above(0), random);
    }
    choose(starts, head ? *head + 1 : 0, leaves_ - 1, 0, random);
    return starts;
}

void PerCurveTable::choose(Starts& starts, int first, int last, int waiting, Random& random) const {
    // Sums along the whole chain enter each cost, so their rounding decides what counts as a tie.
    const double tolerance = 1e-12 * (muls_.back() + full_steps_[leaves_ - 1]);
    while (first < last) {
        double least = infinity;
        int ties = 0;
        const auto wins = [&](double cost) {
            ties = cost < least - tolerance ? 0 : ties;
            least = std::min(least, cost);
            return cost <= least + tolerance && random.below(++ties) == 0;
        };
        int middle = first;
        for (int h = first; h < last; ++h) {
            middle = wins(split_cost(first, h, last, waiting)) ? h : middle;
        }
        const BaseCase* whole = nullptr;
        for (const BaseCase& base : base_cases_) {
            whole = wins(base_cost(base, last - first + 1, waiting)) ? &base : whole;
        }
        if (whole != nullptr) {
            std::transform(whole->starts.begin(), whole->starts.end() - 1, starts.begin() + first,
                           [&](int start) { return first + start; });
            return;
        }
        starts[middle] = first;
        choose(starts, first, middle, above(waiting), random);
        first = middle + 1;
    }
}

}  // namespace isoforge::strategy
