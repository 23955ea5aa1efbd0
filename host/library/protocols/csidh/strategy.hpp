#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace isoforge::csidh {

// What a step's prime costs, in any one unit: to clear it from a point, and to push a point through the step.
struct PrimeCosts {
    double clear;
    double push;
};

struct RoundCosts {
    double sampling;  // to find a round's points
    double clearing;  // to clear all of p + 1 from one of them
    // The constant-time walk carries two points, and cannot know whether a step has shortened their orders.
    bool is_constant_time;
    unsigned threads = 1;
};

// The cheapest way to take some steps, in ascending order of their primes. They fall into rounds, each of
// which starts from fresh points. Within a round, a run of steps splits in two: clear the primes of one part,
// take the other part's steps while pushing the points, and go on with the first. This follows Chi-Domínguez
// and Rodríguez-Henríquez, "Optimal strategies for CSIDH", but either part may go first.
class RoundStrategy {
public:
    // Positions [first, end) in the list of steps.
    struct Run {
        std::size_t first;
        std::size_t end;

        [[nodiscard]] std::size_t size() const { return end - first; }
    };

    struct Split {
        Run earlier;
        Run later;
    };

    RoundStrategy() = default;
    RoundStrategy(std::span<const PrimeCosts> steps, const RoundCosts& round);

    [[nodiscard]] std::span<const Run> rounds() const { return rounds_; }
    // For a run of two or more.
    [[nodiscard]] Split split(Run run) const;
    // That of all the rounds, without the kernels and codomains of the steps.
    [[nodiscard]] double cost() const { return cost_; }

    // Longer rounds push so many points that fresh ones are cheaper, even on the largest primes.
    static constexpr std::size_t longest_round = 128;

private:
    struct Cut {
        std::size_t at;
        bool is_descending;
    };

    [[nodiscard]] std::size_t cell(Run run) const { return run.first * width_ + run.size() - 1; }

    std::size_t width_ = 0;
    std::vector<Cut> cuts_;
    std::vector<Run> rounds_;
    double cost_ = 0;
};

}  // namespace isoforge::csidh
