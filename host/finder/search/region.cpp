#include "host/finder/search/region.hpp"

#include <algorithm>
#include <cmath>

namespace isoforge::search {
namespace {

// The largest e with prime^e <= n, for n >= 1. Logarithms decide all but the close calls.
unsigned floor_log(const Integer& n, std::uint32_t prime) {
    constexpr double too_close = 1e-6;  // their error is below 1e-11
    long bits = 0;
    const double fraction = mpz_get_d_2exp(&bits, n.get_mpz_t());
    const double logarithm = (bits + std::log2(fraction)) / std::log2(prime);
    const auto nearest = static_cast<unsigned>(std::lround(logarithm));
    const bool is_reached =
        std::abs(logarithm - nearest) < too_close ? power(prime, nearest) <= n : nearest < logarithm;
    return is_reached ? nearest : nearest - 1;
}

}  // namespace

Region clipped(const Space& space, Region region) {
    const Integer room = ((Integer(1) << space.max_bits) - 1) / space.value(region.least_member());
    for (std::size_t j = 0; j < region.ranges.size(); ++j) {
        auto& [first, last] = region.ranges[j];
        if (last > first) last = std::min<unsigned>(last, first + floor_log(room, space.primes[j]));
    }
    return region;
}

bool Region::is_unit() const {
    std::uint64_t volume = 1;
    return std::ranges::all_of(ranges,
                               [&](ExponentRange range) { return (volume *= range.width()) <= unit_volume; });
}

bool Region::contains(const Exponents& exponents) const {
    return std::ranges::equal(ranges, exponents, [](ExponentRange range, std::uint16_t exponent) {
        return range.first <= exponent && exponent <= range.last;
    });
}

Exponents Region::least_member() const {
    Exponents exponents(ranges.size());
    std::ranges::transform(ranges, exponents.begin(), &ExponentRange::first);
    return exponents;
}

std::size_t Region::cut_prime() const {
    std::size_t j = ranges.size() - 1;
    while (j > 0 && ranges[j].width() == 1) --j;
    return j;
}

void Region::write(driver::ByteWriter& out) const {
    for (const auto [first, last] : ranges) out.number(first).number(last);
}

Region Region::read(driver::ByteReader& in) {
    Region region;
    while (!in.rest().empty())
        region.ranges.push_back(
            {static_cast<std::uint16_t>(in.number()), static_cast<std::uint16_t>(in.number())});
    return region;
}

Region whole_region(const Space& space) {
    Region region;
    for (const std::uint16_t least : space.required) region.ranges.push_back({least, UINT16_MAX});
    return clipped(space, std::move(region));
}

std::array<Region, 2> halves(const Space& space, const Region& region) {
    const std::size_t j = region.cut_prime();
    Region lower = region;
    Region upper = region;
    lower.ranges[j].last = (region.ranges[j].first + region.ranges[j].last) / 2;
    upper.ranges[j].first = lower.ranges[j].last + 1;
    return {std::move(lower), clipped(space, std::move(upper))};
}

}  // namespace isoforge::search
