#include "host/finder/search/positions.hpp"

#include <algorithm>
#include <span>

namespace isoforge::search {
namespace {

using driver::Position;
using driver::Span;

void collect_regions(const Space& space, const Region& region, const Span& own, std::span<const Span> spans,
                     std::vector<Region>& regions) {
    const auto first = std::ranges::upper_bound(spans, own.first, {}, &Span::end);
    const auto end = std::ranges::lower_bound(spans, own.end, {}, &Span::first);
    if (first >= end) return;
    if (region.is_single() || (first->first <= own.first && own.end <= first->end))
        return regions.push_back(region);
    const auto [lower, upper] = halves(space, region);
    const Position middle = position_of(upper.least_member());
    collect_regions(space, lower, {own.first, middle}, {first, end}, regions);
    collect_regions(space, upper, {middle, own.end}, {first, end}, regions);
}

// The edge of a region that lies nearest to this share of the space. The descent ends at regions of `grain`
// of the space, long before rounding could tell one processor's or C library's logarithms from another's.
Position edge_near(const Estimator& estimator, double share, double grain) {
    Region region = whole_region(estimator.space());
    for (double part = 1; part > grain && !region.is_unit();) {
        auto [lower, upper] = halves(estimator.space(), region);
        const double below = estimator.candidates(lower) + 1;
        const double above = estimator.candidates(upper) + 1;
        const double lower_part = part * below / (below + above);
        const bool is_lower = share * part < lower_part;
        share = is_lower ? share * part / lower_part : (share * part - lower_part) / (part - lower_part);
        part = is_lower ? lower_part : part - lower_part;
        region = std::move(is_lower ? lower : upper);
    }
    const Span span = span_of(estimator.space(), region);
    return share < 0.5 ? span.first : span.end;
}

}  // namespace

Position position_of(const Exponents& exponents) {
    driver::ByteWriter out;
    out.bytes.reserve(2 * exponents.size());
    for (std::size_t j = exponents.size(); j-- > 0;) out.fixed(exponents[j], 2);
    return std::move(out.bytes);
}

Exponents exponents_at(std::string_view position) {
    driver::ByteReader in(position);
    Exponents exponents(position.size() / 2);
    for (std::size_t j = exponents.size(); j-- > 0;) exponents[j] = in.fixed(2);
    return exponents;
}

Span span_of(const Space& space, const Region& region) {
    Exponents next = region.least_member();
    Position first = position_of(next);
    std::size_t j = region.cut_prime();
    next[j] = region.ranges[j].last + 1;
    while (bit_length(space.value(next)) > space.max_bits) {
        next[j] = space.required[j];
        if (++j == next.size()) return {std::move(first), driver::end_of_line};
        ++next[j];
    }
    return {std::move(first), position_of(next)};
}

std::vector<Region> regions_over(const Space& space, const std::vector<Span>& spans) {
    const Region root = whole_region(space);
    std::vector<Region> regions;
    collect_regions(space, root, span_of(space, root), spans, regions);
    return regions;
}

double candidates_in(const Estimator& estimator, const std::vector<Span>& spans) {
    double sum = 0;
    for (const Region& region : regions_over(estimator.space(), spans)) sum += estimator.candidates(region);
    return sum;
}

// The cost of a candidate changes along the line, so each shard takes many stripes of equal size. They are
// dealt back and forth, which cancels a steady trend.
std::vector<Span> spans_of(const Estimator& estimator, Shard shard) {
    constexpr double most_stripes = 64;
    constexpr double least_stripe = 4 * Region::unit_volume;
    constexpr double edge_error = 0.25;  // of all of a shard's stripes, divided by their number squared
    const Span whole = span_of(estimator.space(), whole_region(estimator.space()));
    if (shard.count == 1) return {whole};

    const auto turns = static_cast<unsigned>(
        std::clamp(estimator.candidates() / shard.count / least_stripe, 1.0, most_stripes));
    const unsigned stripes = turns * shard.count;
    const double grain = edge_error * turns / most_stripes / stripes;
    const auto edge = [&](unsigned stripe) {
        if (stripe == 0 || stripe == stripes) return stripe == 0 ? whole.first : whole.end;
        return edge_near(estimator, 1.0 * stripe / stripes, grain);
    };
    std::vector<Span> spans;
    for (unsigned turn = 0; turn < turns; ++turn) {
        const unsigned stripe =
            turn * shard.count + (turn % 2 == 0 ? shard.index - 1 : shard.count - shard.index);
        Span span{edge(stripe), edge(stripe + 1)};
        if (!spans.empty() && spans.back().end == span.first) {
            spans.back().end = std::move(span.end);
        } else if (span.first < span.end) {
            spans.push_back(std::move(span));
        }
    }
    return spans;
}

}  // namespace isoforge::search
