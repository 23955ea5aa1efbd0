#include "host/finder/hunt/plan.hpp"

#include <algorithm>

namespace isoforge::hunt {

SamplingPlan::SamplingPlan(const Goal& wanted, std::uint64_t run_seed, Sampling method)
    : goal(wanted),
      seed(run_seed),
      sampling(method),
      required(goal.space.value(goal.space.required)),
      common(required) {
    const search::Space& space = goal.space;
    for (unsigned top = goal.zero_bits() + space.word_bits; top < space.max_bits; top += space.word_bits)
        tops.push_back(top);
    if (method == Sampling::fractions) {
        plan_fractions();
    } else {
        plan_divisors();
    }
}

// A round cannot be interrupted, and reports nothing before it ends.
void SamplingPlan::shorten_rounds() {
    constexpr double most_families_a_round = 1024;  // which take about 0.1 s to confirm
    for (std::vector<std::uint64_t>* const list : {&t, &v}) {
        while (list->size() > list_step && families_a_word * words_a_base() > most_families_a_round)
            list->erase(list->begin(), list->begin() + list_step);
    }
}

Integer SamplingPlan::base_of(std::uint64_t round) const {
    Random random = random_stream(seed, round);
    if (sampling == Sampling::divisors) return common * random_smooth(goal.space, random_size, random);
    const auto era = std::find_if(eras.begin(), eras.end() - 1,
                                  [&](const Era& e) { return static_cast<double>(round) < e.end; });
    return era->common * era->mix.draw(era->random_size, random);
}

ProbeTables SamplingPlan::tables() const {
    return {.v = v.data(),
            .t = t.data(),
            .v_count = static_cast<unsigned>(v.size()),
            .t_count = static_cast<unsigned>(t.size()),
            .zero_bits = goal.zero_bits(),
            .stages = stages.data(),
            .stage_count = static_cast<unsigned>(stages.size()),
            .windows = nullptr,
            .bound = bound,
            .expansion = expansion,
            .smooth = SmoothFilter::over(smooth)};
}

}  // namespace isoforge::hunt
