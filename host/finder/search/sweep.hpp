#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/finder/search/box_shape.hpp"
#include "host/finder/search/products.hpp"
#include "host/finder/search/region.hpp"

namespace isoforge::search {

// What suits one back end. The counts may not exceed what a Suspect can name.
struct Capacity {
    std::size_t heads;
    std::size_t seeds;
    std::size_t nodes;
    unsigned slots;
    std::size_t lanes;        // that a sweep should give work to
    double anchors_per_seed;  // below this, making the seeds would show in the time
    SieveCosts costs;
};

// One region, laid out for the kernels. Each anchor is a product of three entries: the walk's node has the
// primes with the smallest steps, the seed has the next, and the head has the rest and the region's least
// member.
class Sweep {
public:
    // Returns nothing if the region has too many heads: take its halves.
    static std::optional<Sweep> plan(const Space& space, const Region& region, double candidates,
                                     Method method, const Capacity& capacity);

    // Complete but for the pointers, which depend on where the back end puts these lists.
    Tables tables{};
    Integer least;  // a head is this times an entry of `heads`
    Size least_size = 0;
    Products heads, seeds;  // the back end multiplies these out, and sorts the seeds
    std::vector<Node> nodes;
    std::vector<Divisor> divisors;

    // Appends the suspects that GMP confirms as hits of the region.
    void confirm(std::span<const Suspect> suspects, std::vector<Exponents>& hits) const;

private:
    Sweep(const Space& space, const Region& region) : space_(&space), region_(&region) {}

    void lay_out_box(std::span<const Axis> axes);
    void lay_out_walk();

    const Space* space_;
    const Region* region_;
    Products node_list_, multiplier_list_, divisor_list_;
    std::vector<std::uint32_t> multiplier_order_, divisor_order_;  // entries, by ascending size
};

}  // namespace isoforge::search
