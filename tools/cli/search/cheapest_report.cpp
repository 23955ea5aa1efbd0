#include "tools/cli/search/cheapest_report.hpp"

#include <fmt/format.h>

#include "host/toolkit/number/presets.hpp"

namespace isoforge::cli {
namespace {

// The presets that meet the goal and are dearer than the winner.
void print_dearer_presets(const cheapest::PrimeGoal& goal, const moduli::Shape& winner) {
    const search::Space& space = goal.space;
    const auto [first, last, step] = goal.two_powers;
    for (const Preset& preset : presets()) {
        Integer m = parse_prime(preset.name) + 1;
        const unsigned x = remove_factor(m, 2);
        if (x < first || x > last || (x - first) % step != 0 || !space.has_length(m)) continue;
        if (m % space.value(space.required) != 0 || search::zero_words(m, space.word_bits).empty()) continue;
        const moduli::Shape shape(x, factor(m, {}, Factoring::quick), space.word_bits);
        if (shape.isogeny_cost <= winner.isogeny_cost || preset.source == "isoforge") continue;
        fmt::print("For comparison, {} of {} costs {:.0f}, or {:.1f}% more.\n", preset.expression,
                   preset.source, shape.isogeny_cost, 100 * (shape.isogeny_cost / winner.isogeny_cost - 1));
    }
}

std::string verdict_on(const cheapest::CheapestPrimes& found, search::Shard shard) {
    const std::string searched = found.searched_cost == cheapest::PrimeLimits::any_cost
                                     ? "every m"
                                     : fmt::format("every m up to a cost of {}", found.searched_cost);
    if (found.searched_cost == 0) return "This result is partial: it was stopped within the lowest cost.";
    if (shard.count > 1)
        return fmt::format("This result is partial: shard {}/{} has searched its share of {}.", shard.index,
                           shard.count, searched);
    if (found.is_complete) return fmt::format("No cheaper one exists: {} was searched.", searched);
    return fmt::format("This result is partial: {} was searched.", searched);
}

}  // namespace

void print_cheapest(const cheapest::PrimeGoal& goal, const cheapest::CheapestPrimes& found,
                    search::Shard shard, const Json& run_keys, Format format) {
    const search::Space& space = goal.space;
    print_moduli(found.primes, format);
    if (format != Format::json) {
        fmt::print(format == Format::text ? stdout : stderr, "{}\n", verdict_on(found, shard));
        if (format == Format::text && !found.primes.empty()) print_dearer_presets(goal, found.primes.front());
        return;
    }
    const bool is_everything = found.searched_cost == cheapest::PrimeLimits::any_cost;
    Json summary{{"format", hit_file_format},
                 {"bits", {space.min_bits, space.max_bits}},
                 {"two_power", {goal.two_powers.first, goal.two_powers.last}},
                 {"aligned", goal.two_powers.step > 1},
                 {"word", space.word_bits},
                 {"multiple_of", Factors::of(space.primes, space.required).to_string()},
                 {"primes", found.primes.size()},
                 {"complete", found.is_complete && shard.count == 1},
                 {"searched_cost", is_everything ? Json() : Json(found.searched_cost)}};
    if (shard.count > 1) summary["shard"] = {shard.index, shard.count};
    summary.update(run_keys);
    print_line(summary);
}

}  // namespace isoforge::cli
