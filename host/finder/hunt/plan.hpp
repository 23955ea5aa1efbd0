#pragma once

#include <vector>

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/steering.hpp"
#include "host/finder/hunt/tables.hpp"

namespace isoforge::hunt {

// How a goal is sampled. It depends on the goal, the seed and the method alone, so every back end tries the
// same words. Run directories count on that: a plan that draws other numbers is a new method.
struct SamplingPlan {
    SamplingPlan(const Goal& wanted, std::uint64_t run_seed, Sampling method);

    Goal goal;
    std::uint64_t seed;
    Sampling sampling;

    Integer required;
    std::vector<std::uint64_t> v, t;
    std::vector<unsigned> tops;  // the values of K
    std::vector<Stage> stages;

    // By divisors.
    Integer common;        // in every base: the required factor, and small primes for c to divide
    Size random_size = 0;  // of the rest of a base
    std::int32_t bound = 0;

    // By continued fractions. An era draws the bases of the rounds before its end, and the last goes on.
    struct Era {
        Integer common;
        PrimeMix mix;
        Size random_size;
        double end;
    };
    std::vector<Era> eras;
    Expansion expansion;
    std::vector<std::uint32_t> smooth;  // the words of a SmoothFilter

    // The unrelated hits that the model expects of one word. Each brings about hits_a_family with its
    // multiples.
    double families_a_word = 0;
    static constexpr double hits_a_family = 8;

    double words_a_base() const { return static_cast<double>(tops.size() * v.size() * t.size()); }

    Integer base_of(std::uint64_t round) const;

    // With the pointers into this plan, and no windows.
    ProbeTables tables() const;

private:
    void plan_divisors();
    void plan_fractions();
    void shorten_rounds();
};

}  // namespace isoforge::hunt
