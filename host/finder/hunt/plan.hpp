#pragma once

#include <vector>

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/kernel.hpp"

namespace isoforge::hunt {

// How a goal is sampled. It depends on the goal and the seed alone, so every back end tries the same words.
struct SamplingPlan {
    SamplingPlan(const Goal& wanted, std::uint64_t run_seed);

    Goal goal;
    std::uint64_t seed;

    Integer required;
    Integer common;        // in every base: the required factor, and small primes for c to divide
    Size random_size = 0;  // of the rest of a base
    std::vector<std::uint64_t> v, t;
    std::vector<unsigned> tops;  // the values of K
    std::int32_t bound = 0;
    std::vector<Stage> stages;

    // The unrelated hits that the model expects of one word. Each brings about hits_a_family with its
    // multiples.
    double families_a_word = 0;
    static constexpr double hits_a_family = 8;

    double words_a_base() const { return static_cast<double>(tops.size() * v.size() * t.size()); }

    // With the pointers into this plan, and no windows.
    ProbeTables tables() const;
};

}  // namespace isoforge::hunt
