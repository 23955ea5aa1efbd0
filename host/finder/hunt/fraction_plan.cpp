// The plan of a hunt by continued fractions: the tables of its layout, and the eras in which it is relaxed.
#include <algorithm>
#include <cmath>

#include "host/finder/hunt/fraction_layout.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/screen_plan.hpp"

namespace isoforge::hunt {
namespace {

Integer product_of_first(const search::Space& space, std::size_t count) {
    Integer product = 1;
    for (std::size_t j = 0; j < count; ++j) product *= space.primes[j];
    return product;
}

}  // namespace

void SamplingPlan::plan_fractions() {
    const search::Space& space = goal.space;
    const FractionLayout layout = FractionLayout::best(goal);
    expansion = layout.expansion;
    families_a_word = layout.families_a_word;
    smooth = SmoothFilter::build(space.primes, expansion.q_end());

    constexpr Size longest_entry = 62 * search::one_bit - search::size_error;  // for the screen's precision
    const auto room_of = [&](const Reach& reach) {
        return static_cast<Size>(reach.random_bits(space) * search::one_bit);
    };
    const Size room = room_of(layout.reach);
    const Size list_size = std::clamp(room / 3, 0, longest_entry);
    const PrimeMix first_mix = layout.reach.mix(space, tilts[layout.tilt]);
    Random random = random_stream(seed, UINT64_MAX);
    const auto draw_entry = [&] { return first_mix.draw(list_size, random); };
    v = random_list(512, list_step, draw_entry);
    t = random_list(2048, list_step, draw_entry);

    const Integer forced = product_of_first(space, layout.reach.forced);
    const DivisorModel model(space, [&]() -> Integer { return forced * first_mix.draw(room, random); });
    const std::vector<SmallPower> powers = small_powers(space);
    constexpr double lag = 2;  // 1.5 and 2.5 each cost a tenth of the rate
    stages = plan_stages(space, powers, model.chances(powers, layout.reach.c_bits), lag);
    for (Stage& stage : stages)
        stage.least_score = static_cast<std::uint32_t>(stage.least_score / layout.reach.c_bits);
    shorten_rounds();

    // Before an era's hits come to repeat, the tilt is eased, and then the forced primes.
    const auto add_era = [&](const Reach& reach, double tilt) {
        constexpr double share_taken = 0.1;
        const Size shortfall = search::size_of(space.primes.front());  // half of it in each list
        PrimeMix mix = reach.mix(space, tilt);
        const double rounds = share_taken * reach.families(goal, mix) / (families_a_word * words_a_base());
        eras.push_back({required * product_of_first(space, reach.forced), std::move(mix),
                        room_of(reach) - 2 * list_size + shortfall, rounds});
    };
    Reach reach = layout.reach;
    for (const double tilt : std::span(tilts).subspan(layout.tilt)) add_era(reach, tilt);
    while (reach.forced > 0) {
        reach.forced = reach.forced * 3 / 4;
        add_era(reach, 0);
    }
}

}  // namespace isoforge::hunt
