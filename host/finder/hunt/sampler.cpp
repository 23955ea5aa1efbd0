#include "host/finder/hunt/sampler.hpp"

#include <algorithm>
#include <set>

namespace isoforge::hunt {
namespace {

constexpr unsigned fraction_bits = 192;

// Bits `first` to `first` + 191 of n.
Fraction bits_from(const Integer& n, unsigned first) {
    Fraction bits{};
    for (unsigned i = 0; i < bits.size(); ++i) {
        const auto limb = [&](unsigned up) -> unsigned __int128 {
            return mpz_getlimbn(n.get_mpz_t(), first / 64 + i + up);
        };
        bits[i] = static_cast<std::uint64_t>((limb(1) << 64 | limb(0)) >> first % 64);
    }
    return bits;
}

bool is_smooth(std::uint32_t n, const search::Space& space) {
    for (const std::uint32_t prime : space.primes) {
        if (n < prime) break;
        while (n % prime == 0) n /= prime;
    }
    return n == 1;
}

}  // namespace

std::vector<Hit> Sampler::run(std::uint64_t first, std::uint64_t count, const driver::StopFlag& stop) {
    stop_ = &stop;
    const SamplingPlan& plan = *plan_;
    const std::size_t fractions_a_base = plan.tops.size() * (plan.stages.size() + 1);
    const std::size_t most_bases = (std::size_t{1} << 17) / fractions_a_base + 1;  // 3 MB of windows
    // Where words are short and m is long, even the least round has millions of hits. It keeps 4 MB of them.
    const std::size_t most_hits_a_round = (std::size_t{1} << 25) / plan.goal.space.max_bits;

    std::vector<Hit> hits;
    for (const std::uint64_t end = first + count; first < end && !stop;) {
        std::vector<Integer> bases;
        std::vector<Fraction> windows;
        for (; first < end && bases.size() < most_bases; ++first) {
            bases.push_back(plan.base_of(first));
            append_windows(bases.back(), windows);
        }
        std::vector<ProbeSuspect> suspects = probe(windows);
        std::ranges::sort(suspects);
        std::vector<std::size_t> hits_of_base(bases.size());
        for (const auto [window, v, t, q] : suspects) {
            const std::size_t base = window / plan.tops.size();
            if (hits_of_base[base] >= most_hits_a_round || stop || !is_smooth(q, plan.goal.space)) continue;
            const std::size_t before = hits.size();
            confirm(bases[base] * plan.v[v] * plan.t[t] * q, plan.tops[window % plan.tops.size()],
                    first - bases.size() + base, hits);
            hits_of_base[base] += hits.size() - before;
        }
    }
    return hits;
}

void Sampler::append_windows(const Integer& base, std::vector<Fraction>& windows) const {
    std::vector<Integer> scaled{base << fraction_bits};
    for (const Stage& stage : plan_->stages) scaled.emplace_back(Integer(scaled.front() / stage.modulus));
    for (const unsigned top : plan_->tops) {
        for (const Integer& n : scaled) windows.push_back(bits_from(n, top));
    }
}

void Sampler::confirm(const Integer& a, unsigned top, std::uint64_t round, std::vector<Hit>& hits) const {
    const Goal& goal = plan_->goal;
    const Integer high = a >> top;
    const Integer c = gcd(a / plan_->required, high);
    const Integer low = (a - (high << top)) / c;  // of a / c
    const Integer family = a / c;
    if (high == 0 || bit_length(low) + goal.zero_bits() > top || bit_length(family) > goal.space.max_bits)
        return;

    // Its small multiples keep the zeros until their low part grows into them.
    constexpr std::size_t most_multiples = 256;
    const Integer limit = std::min<Integer>((Integer(1) << (top - goal.zero_bits())) / low, UINT32_MAX);
    std::set<std::uint64_t> multipliers{1};
    for (std::size_t tried = 0; !multipliers.empty() && tried < most_multiples; ++tried) {
        const std::uint64_t multiplier = multipliers.extract(multipliers.begin()).value();
        const Integer m = family * multiplier;
        if (bit_length(m) > goal.space.max_bits) break;
        if (goal.is_met_by(m)) hits.push_back({m, family, round});
        for (const std::uint32_t prime : goal.space.primes) {
            if (multiplier * prime > limit) break;
            multipliers.insert(multiplier * prime);
        }
    }
}

}  // namespace isoforge::hunt
