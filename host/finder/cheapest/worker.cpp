#include "host/finder/cheapest/worker.hpp"

#include <algorithm>

#include "host/finder/moduli/isogeny_cost.hpp"

namespace isoforge::cheapest {
namespace {

// The longer an m is, the less it may spend on other primes than 3. So a wide range is searched in bands,
// each with a budget of its own.
std::optional<std::vector<search::Exponents>> hits_within(search::Searcher& searcher,
                                                          const search::Space& space,
                                                          const search::Region& region, unsigned cost,
                                                          const driver::StopFlag& stop) {
    constexpr unsigned band_bits = 12;
    if (cost == PrimeLimits::any_cost) return searcher.search({space, region}, stop);
    std::vector<search::Exponents> all;
    search::Space band = space;
    band.min_bits = std::max(space.min_bits, bit_length(space.value(region.least_member())));
    for (; band.min_bits <= space.max_bits; band.min_bits += band_bits) {
        band.max_bits = std::min(band.min_bits + band_bits - 1, space.max_bits);
        const auto part = affordable_part(band, search::clipped(band, region), cost);
        if (!part) continue;
        const auto hits = searcher.search({band, part->region, &part->budget}, stop);
        if (!hits) return std::nullopt;
        all.insert(all.end(), hits->begin(), hits->end());
    }
    return all;
}

std::optional<driver::WorkResult> search_part(search::Searcher& searcher, const PrimeGoal& goal,
                                              const driver::Assignment& assignment,
                                              const driver::StopFlag& stop) {
    const search::Space& space = goal.space;
    driver::ByteReader in(assignment.what);
    const auto cost = static_cast<unsigned>(in.number());
    driver::Span span{driver::Position(in.text()), driver::Position(in.text())};
    const auto hits = hits_within(searcher, space, search::Region::read(in), cost, stop);
    if (!hits) return std::nullopt;

    std::vector<driver::Position> primes;
    for (const search::Exponents& hit : *hits) {
        if (moduli::odd_isogeny_cost(Factors::of(space.primes, hit)) > cost) continue;
        const Integer m = space.value(hit);
        for (unsigned x = goal.two_powers.first; x <= goal.two_powers.last && !stop;
             x += goal.two_powers.step) {
            if (is_probable_prime((m << x) - 1, stop)) primes.push_back(FoundPrime{hit, x}.position_in(cost));
        }
    }
    if (stop) return std::nullopt;
    std::ranges::sort(primes);
    driver::WorkResult result{{std::move(span), {}}};
    for (const driver::Position& prime : primes) result.found.hits.push_back(prime);
    return result;
}

// A narrow range of lengths leaves much of each box outside it.
double rate_of(const search::Searcher& searcher, const PrimeGoal& goal) {
    return searcher.expected_rate(goal.space) / 3;
}

}  // namespace

driver::Assignment assignment_for(const ShellPart& part, unsigned shell_cost) {
    driver::ByteWriter out;
    part.region.write(out.number(shell_cost).text(part.span.first).text(part.span.end));
    return {std::move(out.bytes), part.candidates};
}

driver::Workers workers_for(const PrimeGoal& goal, const search::Searchers& searchers) {
    driver::Workers workers;
    for (const auto& searcher : searchers) {
        workers.push_back({rate_of(*searcher, goal),
                           [&](const driver::Assignment& assignment, const driver::StopFlag& stop) {
                               return search_part(*searcher, goal, assignment, stop);
                           }});
    }
    return workers;
}

double expected_rate(const PrimeGoal& goal, const search::Searchers& searchers) {
    double rate = 0;
    for (const auto& searcher : searchers) rate += rate_of(*searcher, goal);
    return rate;
}

}  // namespace isoforge::cheapest
