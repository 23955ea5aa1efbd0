// A space is cut into a binary tree of regions. The tree depends on the space alone, by exact integer
// arithmetic, and stored runs rely on it: changing a rule here changes their format.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "host/finder/driver/bytes.hpp"
#include "host/finder/search/space.hpp"

namespace isoforge::search {

struct ExponentRange {
    std::uint16_t first = 0;
    std::uint16_t last = 0;  // included

    unsigned width() const { return last - first + 1; }
    auto operator<=>(const ExponentRange&) const = default;
};

// The numbers of a space whose exponents lie in one range for each prime. No range runs past the last
// exponent that fits in the space's length.
struct Region {
    static constexpr std::uint64_t unit_volume = 1 << 20;

    std::vector<ExponentRange> ranges;

    auto operator<=>(const Region&) const = default;

    // The units are the first regions, from the root down, with at most unit_volume exponent vectors. Shards
    // are made of whole units.
    bool is_unit() const;

    // It has one exponent vector, and so no halves.
    bool is_single() const { return ranges[cut_prime()].width() == 1; }

    bool contains(const Exponents& exponents) const;
    Exponents least_member() const;

    // The largest prime with more than one exponent, or the first if there is none. In the tree, those
    // before it are bounded by the length alone.
    std::size_t cut_prime() const;

    void write(driver::ByteWriter& out) const;
    // Takes all that is left.
    static Region read(driver::ByteReader& in);
};

// Without the exponents that do not fit in the space's length. The least member must fit.
Region clipped(const Space& space, Region region);

// The root.
Region whole_region(const Space& space);

// The children of a region with more than one exponent vector: the range of its cut_prime() in two halves,
// the lower one taking the middle.
std::array<Region, 2> halves(const Space& space, const Region& region);

}  // namespace isoforge::search
