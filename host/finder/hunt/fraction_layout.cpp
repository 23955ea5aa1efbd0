#include "host/finder/hunt/fraction_layout.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/finder/hunt/fraction_yield.hpp"

namespace isoforge::hunt {
namespace {

// The share of the model's hits that outlast the reduction and the screen. Fitted at 48 zero bits.
constexpr double share_found = 0.75;

Expansion expansion_to(unsigned bits) {
    constexpr unsigned bits_a_phase = 11;  // under half of a float's
    const auto bits_after = [&](unsigned phases) {
        return static_cast<int>(std::min(bits, phases * bits_a_phase));
    };
    const auto scale_of = [&](unsigned phase) { return std::ldexp(1.0F, 2 * bits_after(phase + 1) - 32); };
    Expansion expansion{bits, (bits + bits_a_phase - 1) / bits_a_phase, scale_of(0)};
    for (unsigned i = 0; i < expansion.phase_count; ++i) {
        // A step gains 2.3 bits on average, and the slower lanes need one or two more.
        const double steps = (bits_after(i + 1) - bits_after(i)) / 2.3 + 1.6;
        expansion.phases[i] = {static_cast<unsigned>(std::lround(steps / 2)), scale_of(i + 1)};
    }
    return expansion;
}

// Fitted on Zen 5 with AVX-512. AVX2 takes 1.6 times as long.
double seconds_of_word(const Goal& goal, const Expansion& expansion, double smooth_share) {
    double nanoseconds = 1.6;
    for (const Expansion::Phase& phase : expansion.phases) nanoseconds += 0.28 * phase.double_steps;
    const double filter_megabytes = smooth_share * expansion.q_end() / (1 << 21);
    nanoseconds += 6 * std::max(0.0, 1 - 1 / filter_megabytes);  // as it leaves the cache
    // A longer c takes more stages of the screen.
    nanoseconds += (0.015 + 1.4 * smooth_share) * goal.zero_bits();
    return 1e-9 * nanoseconds;
}

// The typical a * q / c is `below_top` bits short of the longest m.
Reach reach_of(const Goal& goal, std::size_t forced, unsigned q_bits, double below_top) {
    const double c_bits = goal.zero_bits() - q_bits;
    return {forced, 1.0 * q_bits, c_bits, goal.space.max_bits - below_top + c_bits - q_bits};
}

Reach usual_reach(const Goal& goal, std::size_t forced) {
    return reach_of(goal, forced, std::min(goal.zero_bits() / 3, Expansion::most_bits), 4);
}

bool has_enough(const Goal& goal, const Reach& reach, double tilt) {
    constexpr double enough_families = 1000;
    return reach.families(goal, reach.mix(goal.space, tilt)) >= enough_families;
}

// A forced prime multiplies the divisors, but takes from the variety of the hits.
std::size_t most_forced(const Goal& goal) {
    const double least_random_bits = usual_reach(goal, 0).random_bits(goal.space) / 3;
    const auto counts = std::views::iota(std::size_t{1}, goal.space.primes.size() + 1);
    const auto too_many = std::ranges::partition_point(counts, [&](std::size_t forced) {
        const Reach reach = usual_reach(goal, forced);
        return reach.random_bits(goal.space) > least_random_bits && has_enough(goal, reach, 0);
    });
    return too_many - counts.begin();
}

// The primes of a hardly depend on the expansion, so one count of pairs serves them all.
FractionLayout fastest_layout(const Goal& goal, std::size_t forced) {
    const Reach usual = usual_reach(goal, forced);
    std::size_t tilt = 0;
    while (tilts[tilt] > 0 && !has_enough(goal, usual, tilts[tilt])) ++tilt;
    const FractionYield yield(goal, forced, usual.mix(goal.space, tilts[tilt]));

    const auto layout_for = [&](unsigned q_bits, double below_top) {
        const Reach reach = reach_of(goal, forced, q_bits, below_top);
        const Expansion expansion = expansion_to(q_bits);
        return FractionLayout{reach, tilt, expansion, share_found * yield.families(q_bits, reach.a_bits),
                              seconds_of_word(goal, expansion, yield.smooth_share(q_bits))};
    };
    const auto faster = [](const FractionLayout& a, const FractionLayout& b) {
        return b.families_a_second() > a.families_a_second() ? b : a;
    };
    const unsigned most_bits = std::min(goal.zero_bits() / 2, Expansion::most_bits);
    FractionLayout best = layout_for(most_bits, 4);
    for (unsigned bits = most_bits / 2; bits < most_bits; ++bits) best = faster(best, layout_for(bits, 4));
    for (const double below_top : {0, 2, 6, 8})
        best = faster(best, layout_for(best.expansion.bits, below_top));
    return best;
}

}  // namespace

FractionLayout FractionLayout::best(const Goal& goal) {
    constexpr double brisk_rate = 4;  // unrelated hits a second
    constexpr double least_share_of_rate = 0.25;
    FractionLayout layout = fastest_layout(goal, most_forced(goal));
    const double least_rate = std::max(brisk_rate, least_share_of_rate * layout.families_a_second());
    while (layout.reach.forced > 0 && layout.families_a_second() > least_rate) {
        const FractionLayout cheaper = fastest_layout(goal, layout.reach.forced * 5 / 6);
        if (cheaper.families_a_second() < least_rate) break;
        layout = cheaper;
    }
    return layout;
}

}  // namespace isoforge::hunt
