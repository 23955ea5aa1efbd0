#pragma once

#include "host/library/protocols/csidh/parameters.hpp"

namespace isoforge::csidh {

// The cheapest way to take one step for each of some primes, in ascending order. They fall into rounds, each
// of which starts from fresh points. Within a round, a run of primes splits in two: multiply by the later
// part, take the earlier part's steps while pushing the points, and go on with the later part. This follows
// Chi-Domínguez and Rodríguez-Henríquez, "Optimal strategies for CSIDH".
class RoundStrategy {
public:
    // Positions [first, end) in the list of primes.
    struct Run {
        std::size_t first;
        std::size_t end;

        [[nodiscard]] std::size_t size() const { return end - first; }
    };

    RoundStrategy() = default;
    // The constant-time walk carries two points, and cannot know whether a step has shortened their orders.
    RoundStrategy(const Parameters& parameters, std::vector<std::size_t> primes, bool is_constant_time);

    [[nodiscard]] bool has_rounds() const { return !rounds_.empty(); }
    Run take_round();

    [[nodiscard]] Indices primes(Run run) const { return Indices(primes_).subspan(run.first, run.size()); }
    // Where a run of two or more splits.
    [[nodiscard]] std::size_t split(Run run) const { return splits_[cell(run)]; }

    // Longer rounds push so many points that fresh ones are cheaper, even on the largest primes.
    static constexpr std::size_t longest_round = 128;

private:
    [[nodiscard]] std::size_t cell(Run run) const { return run.first * width_ + run.size() - 1; }

    std::vector<std::size_t> primes_;
    std::size_t width_ = 0;
    std::vector<std::size_t> splits_;
    std::vector<Run> rounds_;
};

}  // namespace isoforge::csidh
