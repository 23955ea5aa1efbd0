#pragma once

#include <array>
#include <functional>
#include <optional>

#include "host/finder/hunt/finding.hpp"
#include "host/finder/hunt/goal.hpp"

namespace isoforge::hunt {

struct Tally {
    std::uint64_t hits = 0;
    std::uint64_t families = 0;  // unrelated hits, also those that give no prime
    double tries = 0;
    double seconds = 0;
};

enum class Ending { enough_hits, out_of_time, run_dry, stopped };

using HitListener = std::function<void(const Integer& m)>;

// Turns the findings of consecutive rounds into a hunt's output, and decides when it ends. Nothing here
// depends on how the rounds were batched, so playing stored findings back gives the same output again.
class Reporter {
public:
    Reporter(const Goal& goal, double tries_a_round, std::uint64_t most_hits, HitListener on_hit);

    void report(const Finding& finding);
    // The first so many rounds are complete.
    void count_rounds(std::uint64_t rounds) { rounds_ = rounds; }

    const Goal& goal() const { return goal_; }
    std::uint64_t last_round() const { return last_round_; }  // excluded
    // A round is drawn whole before its first finding is reported, so its tries count from then on.
    Tally tally(double seconds) const;
    bool has_reported(const Integer& m) const { return recent_hits_.contains(fingerprint_of(m)); }

    // Ending::enough_hits, Ending::run_dry, or nothing yet.
    std::optional<Ending> ending() const;

private:
    // Remembers the last million or so fingerprints in fixed memory. An older one may pass as new.
    class RecentFingerprints {
    public:
        bool insert(std::uint64_t fingerprint);
        bool contains(std::uint64_t fingerprint) const;

    private:
        // A short m is its own fingerprint, and odd.
        std::size_t bucket_of(std::uint64_t fingerprint) const {
            return (fingerprint >> 1) % buckets_.size();
        }

        using Bucket = std::array<std::uint64_t, 8>;
        std::vector<Bucket> buckets_{std::size_t{1} << 18};
    };

    const Goal& goal_;
    double tries_a_round_;
    std::uint64_t most_hits_, last_round_;
    HitListener on_hit_;
    std::uint64_t rounds_ = 0, rounds_begun_ = 0, hits_ = 0, families_ = 0, repeats_ = 0,
                  last_fresh_round_ = 0;
    bool only_repeats_ = false;  // for so long that what the sampling can reach has been found
    RecentFingerprints recent_hits_, recent_families_;
};

}  // namespace isoforge::hunt
