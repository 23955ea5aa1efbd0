#include "host/finder/campaign/run_spec.hpp"

#include <fmt/core.h>

namespace isoforge::campaign {
namespace {

constexpr unsigned hunt_by_fractions = 7;  // stored in place of the kind

}  // namespace

RunSpec RunSpec::search_of(search::Space space, Shard shard) {
    return {search, {std::move(space), 1, false, {}}, 0, shard};
}

RunSpec RunSpec::hunt_of(hunt::Goal goal, std::uint64_t seed, hunt::Sampling sampling) {
    return {hunt, std::move(goal), seed, {}, sampling};
}

RunSpec RunSpec::cheapest_of(cheapest::PrimeGoal goal, Shard shard) {
    RunSpec spec = search_of(std::move(goal.space), shard);
    spec.kind = cheapest;
    spec.two_powers = goal.two_powers;
    return spec;
}

std::string RunSpec::description() const {
    const std::string aim = fmt::format("{}, for {}", goal.space.description(), goal.description());
    if (kind == hunt) return fmt::format("a hunt of {}, from seed {}", aim, seed);
    const std::string whole =
        kind == search ? "a search of " + aim : "a search for the cheapest " + prime_goal().description();
    return shard.count == 1 ? whole : fmt::format("shard {}/{} of {}", shard.index, shard.count, whole);
}

void RunSpec::write(ByteWriter& out) const {
    const search::Space& space = goal.space;
    out.number(sampling == hunt::Sampling::fractions ? hunt_by_fractions : static_cast<unsigned>(kind))
        .number(space.primes.size());
    for (std::size_t j = 0; j < space.primes.size(); ++j)
        out.number(space.primes[j]).number(space.required[j]);
    out.number(space.min_bits).number(space.max_bits).number(space.word_bits);
    out.number(goal.zero_words).number(goal.unit_word ? 1 : 0).number(goal.two_power.value_or(0));
    out.number(seed).number(shard.index).number(shard.count);
    if (kind == cheapest) out.number(two_powers.first).number(two_powers.last).number(two_powers.step);
}

RunSpec RunSpec::read(ByteReader& in) {
    RunSpec spec;
    search::Space& space = spec.goal.space;
    const std::uint64_t stored_kind = in.number();
    spec.kind = stored_kind == search ? search : hunt;
    if (stored_kind == hunt_by_fractions) spec.sampling = hunt::Sampling::fractions;
    for (std::uint64_t left = in.number(); left > 0; --left) {
        space.primes.push_back(in.number());
        space.required.push_back(in.number());
    }
    for (unsigned* const field : {&space.min_bits, &space.max_bits, &space.word_bits, &spec.goal.zero_words})
        *field = in.number();
    spec.goal.unit_word = in.number() != 0;
    if (const unsigned two_power = in.number()) spec.goal.two_power = two_power;
    spec.seed = in.number();
    spec.shard.index = in.number();
    spec.shard.count = in.number();
    if (stored_kind == cheapest) {
        spec.kind = cheapest;
        for (unsigned* const field : {&spec.two_powers.first, &spec.two_powers.last, &spec.two_powers.step})
            *field = in.number();
    }
    return spec;
}

}  // namespace isoforge::campaign
