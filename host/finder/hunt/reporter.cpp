#include "host/finder/hunt/reporter.hpp"

#include <algorithm>

#include "host/finder/moduli/shape.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::hunt {
namespace {

// The modulus is a prime above those of any space, so this is never zero.
std::uint64_t fingerprint_of(const Integer& n) { return mpz_fdiv_ui(n.get_mpz_t(), UINT64_MAX - 58); }

Factors factors_of(const Integer& m, const search::Space& space) {
    return factor(m, std::vector<Integer>(space.primes.begin(), space.primes.end()));
}

bool gives_prime(const Goal& goal, const Integer& m) {
    const Integer p = (m << *goal.two_power) - 1;
    if (!is_probable_prime(p)) return false;
    const moduli::Shape shape(*goal.two_power, factors_of(m, goal.space), goal.space.word_bits);
    return moduli::prove(p, shape.successor()).primality == moduli::Primality::proved;
}

}  // namespace

std::vector<Finding> sift(const Goal& goal, std::vector<Hit> hits, const std::function<bool()>& give_up) {
    std::vector<Finding> findings;
    for (Hit& hit : hits) {
        if (goal.two_power && give_up()) break;
        if (goal.two_power && !gives_prime(goal, hit.m)) hit.m = 0;
        findings.push_back({hit.round, fingerprint_of(hit.family), std::move(hit.m)});
    }
    return findings;
}

Reporter::Reporter(const Goal& goal, double tries_a_round, std::uint64_t most_hits,
                   std::function<void(const Factors& m)> on_hit)
    : goal_(goal),
      tries_a_round_(tries_a_round),
      most_hits_(most_hits),
      // A space may hold no hit after all, so give up after a thousand tries for each of its numbers.
      last_round_(std::clamp(1000 * search::Estimator(goal.space).candidates() / tries_a_round, 1.0, 1e18)),
      on_hit_(std::move(on_hit)) {}

void Reporter::report(std::span<const Finding> findings, std::uint64_t rounds) {
    for (const Finding& finding : findings) {
        if (!ending()) report(finding);
    }
    rounds_ = rounds;
}

std::optional<Ending> Reporter::ending() const {
    if (hits_ >= most_hits_) return Ending::enough_hits;
    if (only_repeats_ || rounds_ >= last_round_) return Ending::run_dry;
    return std::nullopt;
}

void Reporter::report(const Finding& finding) {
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
    on_hit_(factors_of(finding.m, goal_.space));
}

bool Reporter::Recent::insert(std::uint64_t fingerprint) {
    Bucket& bucket = buckets_[(fingerprint >> 1) % buckets_.size()];  // a short m is its own, and odd
    if (std::ranges::count(bucket, fingerprint) > 0) return false;
    std::shift_right(bucket.begin(), bucket.end(), 1);
    bucket.front() = fingerprint;
    return true;
}

}  // namespace isoforge::hunt
