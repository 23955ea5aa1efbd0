#include "host/finder/hunt/reporter.hpp"

#include <algorithm>

namespace isoforge::hunt {

Reporter::Reporter(const Goal& goal, double tries_a_round, std::uint64_t most_hits, HitListener on_hit)
    : goal_(goal),
      tries_a_round_(tries_a_round),
      most_hits_(most_hits),
      // A space may hold no hit after all, so give up after a thousand tries for each of its numbers.
      last_round_(std::clamp(1000 * search::Estimator(goal.space).candidates() / tries_a_round, 1.0, 1e18)),
      on_hit_(std::move(on_hit)) {}

std::optional<Ending> Reporter::ending() const {
    if (hits_ >= most_hits_) return Ending::enough_hits;
    if (only_repeats_ || rounds_ >= last_round_) return Ending::run_dry;
    return std::nullopt;
}

Tally Reporter::tally(double seconds) const {
    return {hits_, families_, std::max(rounds_, rounds_begun_) * tries_a_round_, seconds};
}

void Reporter::report(const Finding& finding) {
    rounds_begun_ = finding.round + 1;
    if (recent_families_.insert(finding.family)) {
        ++families_;
        repeats_ = 0;
        last_fresh_round_ = finding.round;
    } else {
        // One round may repeat a family thousands of times, so the rounds count too.
        only_repeats_ = ++repeats_ > 1000 && finding.round > 1000 + 3 * last_fresh_round_;
    }
    if (finding.m == 0 || !recent_hits_.insert(fingerprint_of(finding.m))) return;
    ++hits_;
    on_hit_(finding.m);
}

bool Reporter::RecentFingerprints::contains(std::uint64_t fingerprint) const {
    return std::ranges::count(buckets_[bucket_of(fingerprint)], fingerprint) > 0;
}

bool Reporter::RecentFingerprints::insert(std::uint64_t fingerprint) {
    if (contains(fingerprint)) return false;
    Bucket& bucket = buckets_[bucket_of(fingerprint)];
    std::shift_right(bucket.begin(), bucket.end(), 1);
    bucket.front() = fingerprint;
    return true;
}

}  // namespace isoforge::hunt
