// Programs in 0/1 variables, and the optional solver that takes them.
#pragma once

#include <vector>

#include "host/library/strategy/effort.hpp"
#include "host/toolkit/plugin/plugin.hpp"

namespace isoforge::strategy {

struct BinaryProgram {
    struct Term {
        int variable;
        double coefficient;
    };
    // The sum of the terms is at most `limit`.
    struct Constraint {
        std::vector<Term> terms;
        double limit;
    };

    std::vector<double> costs;  // by variable; their sum is minimised
    std::vector<Constraint> constraints;
};

struct Solution {
    std::vector<bool> values;  // empty if none was found
    double bound;              // no solution costs less
};

bool has_solver();

// Looks for the cheapest solution below `cutoff`. An iteration is a node of the search tree.
Solution solve(const BinaryProgram& program, double cutoff, const Effort& effort);

// The plug-in behind solve(). It is told which clock `effort` has, since it has its own copy of each.
ISOFORGE_PLUGIN_ENTRY void isoforge_solve(Solution& solution, const BinaryProgram& program, double cutoff,
                                          const Effort& effort, bool wall_clock);

}  // namespace isoforge::strategy
