// Shell k holds every m up to a cost that grows with k, about twice as many as the shell before. It holds
// that one's too: a sweep's boxes are thicker than the difference, so leaving them out would save little.
//
// On the line, a shell's cost comes first, and then the position that a search gives m.
#pragma once

#include "host/finder/cheapest/cost_bound.hpp"
#include "host/finder/cheapest/goal.hpp"
#include "host/finder/search/positions.hpp"

namespace isoforge::cheapest {

// The costs of a goal's shells, ascending. Stored runs rely on this rule. If the last is any_cost, it holds
// every m.
std::vector<unsigned> shell_costs(const PrimeGoal& goal);

// A prime on the line.
struct FoundPrime {
    search::Exponents m;
    unsigned x;

    driver::Position position_in(unsigned shell_cost) const;
    static FoundPrime at(std::string_view position);
};

// A node of a shell's tree, which halves regions as a search's does.
struct ShellPart {
    search::Region region;
    driver::Span span;
    double limit;       // of the budget, above the region's least member
    double candidates;  // about how many a sweep visits
};

class Shell {
public:
    // The estimator is of the goal's space.
    Shell(const search::Estimator& estimator, unsigned cost);

    unsigned cost() const { return cost_; }
    const ShellPart& whole() const { return whole_; }

    // Of a part that is not single.
    std::array<ShellPart, 2> halves(const ShellPart& part) const;

    // Stripes of about equal size are dealt to the shards. Stored runs rely on this rule too.
    std::vector<driver::Span> spans_of(search::Shard shard) const;

private:
    ShellPart part_of(search::Region region, driver::Span span, double limit) const;
    void deal(const ShellPart& part, double from, double to, search::Shard shard,
              std::vector<driver::Span>& spans) const;

    const search::Estimator& estimator_;
    unsigned cost_;
    std::vector<double> weights_;  // none if the cost is no bound
    double cell_ = 0;
    std::vector<std::vector<double>> counts_;  // [j][c]: products of primes 1 to j that weigh at most c cells
    ShellPart whole_;
};

}  // namespace isoforge::cheapest
