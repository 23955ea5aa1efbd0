// The plan of a hunt by divisors. Each divisor c of a, up to 2^k, gives a word the same chance of 2^-Z: one
// in c to divide the high part, and c in 2^Z to exceed the word. So it wants many divisors of about k bits.
#include <algorithm>
#include <cmath>

#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/screen_plan.hpp"

namespace isoforge::hunt {

void SamplingPlan::plan_divisors() {
    using search::one_bit;
    using search::size_of;

    // One word in 2^7 goes on to the screen, which costs about as much as 50 words. One more bit would halve
    // that cost, and lose a fifth of the divisors.
    constexpr unsigned kept_bits = 7;
    const search::Space& space = goal.space;
    const unsigned k = goal.zero_bits() - kept_bits;
    bound = INT32_MIN + (1 << (32 - kept_bits));

    // Most c lie in the ten bits around k. Put a / c near the top of the range, where it has the most words.
    const unsigned lengths = std::min(space.max_bits - space.min_bits + 1, 8U);
    const Size room =
        static_cast<Size>(space.max_bits + k - bit_length(required) + 1) * one_bit - lengths * one_bit / 2;

    // A common factor multiplies the divisors, but takes from the variety that a small space cannot spare.
    constexpr double plenty_of_hits = 1e6;
    const std::vector<SmallPower> powers = small_powers(space);
    const Size for_common = expected_hits(goal, search::Estimator(space)) > plenty_of_hits ? room / 5 * 2 : 0;
    Size common_size = 0;
    for (const SmallPower& power : powers) {
        const std::uint32_t prime = space.primes[power.prime];
        if (common_size + size_of(prime) > for_common) break;
        common_size += size_of(prime);
        common *= prime;
    }

    // Longer lists would find each hit several times: two smooth numbers often differ by a factor that c can
    // take up.
    Random random = random_stream(seed, UINT64_MAX);
    const Size list_size = std::clamp((room - common_size) / 3, 0, 64 * one_bit - search::size_error);
    const auto draw_entry = [&] { return random_smooth(space, list_size, random); };
    v = random_list(512, list_step, draw_entry);
    t = random_list(8192, list_step, draw_entry);
    const Size shortfall = size_of(space.primes.front());  // half of it, on average, in each list
    random_size = room - common_size - 2 * list_size + shortfall;

    const DivisorModel model(space, [&]() -> Integer {
        return common / required * random_smooth(space, random_size, random) * v[random() % v.size()] *
               t[random() % t.size()];
    });
    constexpr double lag = 1.2;
    stages = plan_stages(space, powers, model.chances(powers, k - 1.0), lag);

    // Measured on 48-bit runs of zeros: the screen loses a third of the hits, and several c lead to each of
    // the rest.
    constexpr double families_a_divisor = 0.125;
    families_a_word = families_a_divisor * std::ldexp(model.count(k), -static_cast<int>(goal.zero_bits()));
    shorten_rounds();
}

}  // namespace isoforge::hunt
