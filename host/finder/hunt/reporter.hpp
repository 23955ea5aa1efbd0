#pragma once

#include <array>
#include <optional>
#include <span>

#include "host/finder/hunt/run.hpp"

namespace isoforge::hunt {

// What remains of a hit once its prime has been tested. Run directories store these.
struct Finding {
    std::uint64_t round;
    std::uint64_t family;  // modulo 2^64 - 59
    Integer m;             // zero if it does not give the prime asked for
};

// Tests and proves the primes. Once `give_up` holds, it returns an incomplete list.
std::vector<Finding> sift(const Goal& goal, std::vector<Hit> hits, const std::function<bool()>& give_up);

// Turns the findings of consecutive rounds into a hunt's output, and decides when it ends. Nothing here
// depends on how the rounds were batched, so playing stored findings back gives the same output again.
class Reporter {
public:
    Reporter(const Goal& goal, double tries_a_round, std::uint64_t most_hits,
             std::function<void(const Factors& m)> on_hit);

    // Takes the next findings, after which the first `rounds` rounds are complete.
    void report(std::span<const Finding> findings, std::uint64_t rounds);

    std::uint64_t rounds() const { return rounds_; }
    std::uint64_t last_round() const { return last_round_; }  // excluded
    Tally tally(double seconds) const { return {hits_, families_, rounds_ * tries_a_round_, seconds}; }

    // Ending::enough_hits, Ending::run_dry, or nothing yet.
    std::optional<Ending> ending() const;

private:
    // Remembers the last million or so fingerprints in fixed memory. An older one may pass as new.
    class Recent {
    public:
        bool insert(std::uint64_t fingerprint);

    private:
        using Bucket = std::array<std::uint64_t, 8>;
        std::vector<Bucket> buckets_{std::size_t{1} << 18};
    };

    void report(const Finding& finding);

    const Goal& goal_;
    double tries_a_round_;
    std::uint64_t most_hits_, last_round_;
    std::function<void(const Factors& m)> on_hit_;
    std::uint64_t rounds_ = 0, hits_ = 0, families_ = 0, repeats_ = 0, last_fresh_round_ = 0;
    bool only_repeats_ = false;  // for so long that what the sampling can reach has been found
    Recent recent_hits_, recent_families_;
};

}  // namespace isoforge::hunt
