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

// A second bound on a region. The members wanted are those whose exponents, above the region's least, weigh
// less than `limit`; some others are searched too. The first prime weighs nothing, and the others something.
struct WeightLimit {
    std::vector<double> weights;
    double limit;
};

// What a back end is asked to search.
struct SearchJob {
    const Space& space;
    const Region& region;
    const WeightLimit* budget = nullptr;
};

// One region, laid out for the kernels. Each anchor is a product of three entries: the walk's node has the
// primes with the smallest steps, the seed has the next, and the head has the rest and the region's least
// member. With a lift, the walk has the first prime alone.
class Sweep {
public:
    // Returns nothing if the region has too many heads: take its halves.
    static std::optional<Sweep> plan(const SearchJob& job, Method method, const Capacity& capacity);

    Method method = Method::sieve;  // the one chosen for this region

    // Complete but for the pointers, which depend on where the back end puts these lists.
    Tables tables{};
    Integer least;  // a head is this times an entry of `heads`
    Size least_size = 0;
    Products heads, seeds;  // the back end multiplies these out, and sorts the seeds by weight
    Size pair_weight = 0;   // a head takes the seeds that leave them both within this, and always the first
    std::vector<Node> nodes;
    std::vector<Divisor> divisors;
    std::vector<std::uint32_t> lift_powers, smooth_product;

    // Appends the suspects that GMP confirms as hits of the region.
    void confirm(std::span<const Suspect> suspects, std::vector<Exponents>& hits) const;

private:
    // A way to search the region.
    struct Approach {
        Method method;
        std::vector<Axis> axes;
        ListBounds bounds;
        bool is_lifted = false;
        double anchors = 0, cost = 0;
    };

    explicit Sweep(const SearchJob& job);

    Approach choose(Method wanted, const WeightLimit* budget, SieveCosts costs) const;
    Approach sieve(std::vector<Axis> axes, Size weight, bool is_lifted, SieveCosts costs) const;
    bool list_products(const Approach& approach, Capacity capacity);
    void lay_out_box(std::span<const Axis> axes);
    void lay_out_lift(const Axis& axis);
    void lay_out_euclid(const Approach& approach);
    void lay_out_walk();

    const Space* space_;
    const Region* region_;
    Size room_;  // by which the least member may grow
    Products node_list_, long_list_, short_list_, divisor_list_;
    std::vector<std::uint32_t> long_order_, short_order_, divisor_order_;  // entries, by ascending size
};

}  // namespace isoforge::search
