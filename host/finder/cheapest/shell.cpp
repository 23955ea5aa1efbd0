#include "host/finder/cheapest/shell.hpp"

#include <algorithm>
#include <cmath>

#include "host/finder/moduli/isogeny_cost.hpp"

namespace isoforge::cheapest {
namespace {

constexpr unsigned cost_bytes = 4, two_power_bytes = 2;

driver::Position start_of_shell(unsigned cost) { return driver::ByteWriter().fixed(cost, cost_bytes).bytes; }

}  // namespace

// The numbers within an excess e over the cheapest grow about as exp(sqrt(e)), so the shells' costs are
// squares.
std::vector<unsigned> shell_costs(const PrimeGoal& goal) {
    if (goal.has_every_prime()) return {PrimeLimits::any_cost};
    const search::Space& space = goal.space;
    search::Exponents threes = space.required;
    for (Integer m = space.value(threes) * 3; bit_length(m) < space.min_bits; m *= 3) ++threes.front();
    const auto cheapest = static_cast<unsigned>(moduli::odd_isogeny_cost(Factors::of(space.primes, threes)));
    const search::Region all = whole_region(space);
    std::vector<unsigned> costs;
    for (unsigned k = 0;; ++k) {
        const unsigned cost = cheapest + 3 * k * k;
        const auto part = affordable_part(space, all, cost);
        if (part && part->affords_prime_beyond) return costs;
        if (part) costs.push_back(cost);
    }
}

driver::Position FoundPrime::position_in(unsigned shell_cost) const {
    return start_of_shell(shell_cost) + search::position_of(m) +
           driver::ByteWriter().fixed(x, two_power_bytes).bytes;
}

FoundPrime FoundPrime::at(std::string_view position) {
    const std::size_t end = position.size() - two_power_bytes;
    return {search::exponents_at(position.substr(cost_bytes, end - cost_bytes)),
            static_cast<unsigned>(driver::ByteReader(position.substr(end)).fixed(two_power_bytes))};
}

Shell::Shell(const search::Estimator& estimator, unsigned cost) : estimator_(estimator), cost_(cost) {
    const search::Region all = whole_region(estimator.space());
    const driver::Span span{start_of_shell(cost), start_of_shell(cost) + driver::end_of_line};
    if (cost == PrimeLimits::any_cost) {
        whole_ = part_of(all, span, 0);
        return;
    }
    auto [region, budget, affords_prime_beyond] = affordable_part(estimator.space(), all, cost).value();
    weights_ = std::move(budget.weights);
    constexpr double most_cells = 4096;
    cell_ = std::max(weights_[1] / 8, budget.limit / most_cells);
    counts_.emplace_back(static_cast<std::size_t>(budget.limit / cell_) + 1, 1.0);
    for (std::size_t j = 1; j <= region.cut_prime(); ++j) {
        std::vector<double> counts = counts_.back();
        const auto shift = static_cast<std::size_t>(std::max(std::round(weights_[j] / cell_), 1.0));
        for (std::size_t c = shift; c < counts.size(); ++c) counts[c] += counts[c - shift];
        counts_.push_back(std::move(counts));
    }
    whole_ = part_of(std::move(region), span, budget.limit);
}

// The length bounds a part as the cost does, and the tighter of the two is near the truth.
ShellPart Shell::part_of(search::Region region, driver::Span span, double limit) const {
    double candidates = estimator_.candidates(region);
    if (!weights_.empty()) {
        clip_to_budget(region, weights_, limit);
        const std::size_t cut = region.cut_prime();
        double products = cut == 0 ? 1 : 0;
        for (unsigned k = 0; cut > 0 && k < region.ranges[cut].width(); ++k)
            products +=
                counts_[cut - 1][static_cast<std::size_t>(std::max(limit - k * weights_[cut], 0.0) / cell_)];
        const search::Space& space = estimator_.space();
        candidates = std::min(candidates, products * (space.max_bits - space.min_bits + 1) / std::log2(3));
    }
    return {std::move(region), std::move(span), limit, candidates};
}

std::array<ShellPart, 2> Shell::halves(const ShellPart& part) const {
    auto [lower, upper] = search::halves(estimator_.space(), part.region);
    const std::size_t cut = part.region.cut_prime();
    const double spent = weights_.empty() ? 0 : weights_[cut] * lower.ranges[cut].width();
    const driver::Position middle = start_of_shell(cost_) + search::position_of(upper.least_member());
    return {part_of(std::move(lower), {part.span.first, middle}, part.limit),
            part_of(std::move(upper), {middle, part.span.end}, std::max(part.limit - spent, 0.0))};
}

std::vector<driver::Span> Shell::spans_of(search::Shard shard) const {
    constexpr double stripes_a_shard = 8;
    if (shard.count == 1) return {whole_.span};
    std::vector<driver::Span> spans;
    deal(whole_, 0, stripes_a_shard * shard.count, shard, spans);
    return spans;
}

// The part takes the stripes from `from` to `to`, and stripe i is for shard i mod N. A small part goes whole
// to the stripe in which it starts.
void Shell::deal(const ShellPart& part, double from, double to, search::Shard shard,
                 std::vector<driver::Span>& spans) const {
    constexpr double small_share = 0.1;
    constexpr double few_candidates = 1e5;
    const auto stripe = static_cast<unsigned>(from);
    const unsigned next_own = stripe + (shard.index - 1 + shard.count - stripe % shard.count) % shard.count;
    if (to <= stripe + 1 || to - from < small_share || part.candidates < few_candidates ||
        part.region.is_single()) {
        if (next_own != stripe) return;
        if (spans.empty() || spans.back().end != part.span.first) spans.push_back(part.span);
        spans.back().end = part.span.end;
    } else if (next_own <= to) {
        const auto [lower, upper] = halves(part);
        const double middle =
            from + (to - from) * (lower.candidates + 1) / (lower.candidates + upper.candidates + 2);
        deal(lower, from, middle, shard, spans);
        deal(upper, middle, to, shard, spans);
    }
}

}  // namespace isoforge::cheapest
