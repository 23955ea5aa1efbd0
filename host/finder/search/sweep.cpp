#include "host/finder/search/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoforge::search {
namespace {

constexpr Size any_size = 32 * one_bit;  // of a multiplier or a divisor

// Moves progressions, in order, from `pool` to the result, while their products number at most `limit`.
std::vector<Progression> take_fitting(std::vector<Progression>& pool, Size room, std::size_t limit,
                                      std::size_t most) {
    constexpr int patience = 3;
    std::vector<Progression> taken;
    int refused = 0;
    std::erase_if(pool, [&](const Progression& progression) {
        if (taken.size() == most || refused == patience) return false;
        taken.push_back(progression);
        if (count_products(taken, room, limit) <= limit) return true;
        taken.pop_back();
        ++refused;
        return false;
    });
    return taken;
}

std::vector<Size> sizes_of(const Products& products, Size first) {
    std::vector<Size> sizes;
    sizes.reserve(products.size());
    for (const auto& entry : products.entries()) sizes.push_back(first + entry.size);
    return sizes;
}

// The entries of a list of single words, by ascending value.
std::vector<std::uint32_t> ascending(const std::vector<std::uint32_t>& values) {
    std::vector<std::uint32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t entry) { return values[entry]; });
    return order;
}

}  // namespace

std::optional<Sweep> Sweep::plan(const Space& space, const Region& region, double candidates, Method method,
                                 const Capacity& capacity) {
    Sweep sweep(space, region);
    Tables& tables = sweep.tables;
    tables.words = (space.max_bits + 31) / 32;
    tables.max_bits = space.max_bits;
    tables.floor = static_cast<Size>(space.min_bits - 1) * one_bit - size_error;
    tables.ceiling = static_cast<Size>(space.max_bits) * one_bit + size_error;

    const Integer least = space.value(region.least_member());
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, least.get_mpz_t());
    const Size least_size = static_cast<Size>(exponent) * one_bit + size_of(mantissa);
    const Size room = tables.ceiling - least_size;

    std::vector<Axis> axes;
    for (std::size_t j = 0; j < space.primes.size(); ++j) {
        if (region.ranges[j].width() > 1) axes.push_back({j, space.primes[j], region.ranges[j].width()});
    }
    double anchors = candidates;
    if (method == Method::sieve)
        anchors *= shape_boxes(axes, 1.0 * room / one_bit, space.word_bits, capacity.costs);

    std::vector<Progression> pool;
    for (const Axis& axis : axes) {
        if (axis.anchors() > 1) pool.emplace_back(axis.index, axis.prime, axis.side(), axis.anchors());
    }
    std::ranges::sort(pool, {}, &Progression::size);

    // The walk leaves a progression for the seeds, or most lanes would be idle.
    constexpr double fewest_seeds = 1024;
    const auto seed_limit = static_cast<std::size_t>(
        std::clamp<double>(anchors / capacity.anchors_per_seed, fewest_seeds, capacity.seeds));
    auto walk =
        take_fitting(pool, room, capacity.nodes, std::min<std::size_t>(capacity.slots, pool.size() / 2));
    auto seeds = take_fitting(pool, room, seed_limit, pool.size());
    if (count_products(pool, room, capacity.heads) > capacity.heads) return std::nullopt;

    sweep.node_list_ = Products(std::move(walk), room);
    sweep.seed_list_ = Products(std::move(seeds), room);
    sweep.head_list_ = Products(std::move(pool), room);
    sweep.heads = sweep.head_list_.values(least, tables.words);
    sweep.seeds = sweep.seed_list_.values(1, tables.words);
    sweep.head_sizes = sizes_of(sweep.head_list_, least_size);
    sweep.seed_sizes = sizes_of(sweep.seed_list_, 0);
    sweep.lay_out_walk();
    sweep.lay_out_box(axes);
    return sweep;
}

// Each progression has a slot of the stack. The last shares the root's, which nothing needs after it.
void Sweep::lay_out_walk() {
    const auto& entries = node_list_.entries();
    tables.node_count = entries.size();
    tables.slots = std::max<std::size_t>(node_list_.progressions().size(), 1);
    const auto root_slot = static_cast<std::uint16_t>(tables.slots - 1);
    nodes = {{1, 0, 0, root_slot, root_slot}};
    for (const auto& [parent, progression, size] : std::span(entries).subspan(1)) {
        nodes.push_back({node_list_.progressions()[progression].factor, size, 0, nodes[parent].to,
                         static_cast<std::uint16_t>(progression)});
    }
    for (std::size_t i = nodes.size(); i-- > 0;) {
        std::uint32_t skip = i + 1;
        while (skip < nodes.size() && nodes[skip].size >= nodes[i].size) skip = nodes[skip].skip;
        nodes[i].skip = skip;
    }
}

void Sweep::lay_out_box(std::span<const Axis> axes) {
    Box& box = tables.box;
    std::vector<Progression> of_divisors;
    std::vector<Progression> of_multipliers;
    for (const Axis& axis : axes) {
        if (axis.divisors > 1) of_divisors.emplace_back(axis.index, axis.prime, 1, axis.divisors);
        if (axis.multipliers > 1)
            of_multipliers.emplace_back(axis.index, axis.prime, axis.divisors, axis.multipliers);
        for (std::uint32_t k = 1, power = axis.prime; k < axis.divisors; ++k, power *= axis.prime) {
            box.powers.at(box.power_count++) = {PowerTest::of(power), axis.prime - 1};
        }
    }

    divisor_list_ = Products(std::move(of_divisors), any_size);
    const std::vector<std::uint32_t> d = divisor_list_.values(1, 1);
    divisor_order_ = ascending(d);
    for (const std::uint32_t entry : divisor_order_) divisors.push_back({d[entry], size_of(d[entry])});
    box.divisor_count = divisors.size();
    box.modulus = divisors.back().value;
    box.modulus_size = divisors.back().size;
    const auto reach = static_cast<std::uint32_t>(
        std::ceil(std::ldexp(box.modulus, 32 - static_cast<int>(space_->word_bits))));

    box.clear_size = std::max(31 * one_bit - size_of(reach), 0);

    multiplier_list_ = Products(std::move(of_multipliers), any_size);
    const std::vector<std::uint32_t> t = multiplier_list_.values(1, 1);
    multiplier_order_ = ascending(t);
    box.multiplier_count = t.size();
    for (std::size_t i = 0; i < Box::most_multipliers; ++i) {
        box.multipliers[i] = t[multiplier_order_[std::min(i, t.size() - 1)]];
        box.multiplier_sizes[i] = size_of(box.multipliers[i]);
        box.multiplier_bounds[i] = reach + 2 * box.multipliers[i];
    }
    for (unsigned group = 0; group * Box::group_size < t.size(); ++group) {
        const unsigned first = group * Box::group_size;
        const unsigned last = first + Box::group_size - 1;
        box.group_bounds[group] =
            static_cast<std::int32_t>(std::int64_t{INT32_MIN} + reach + box.multipliers[last]);
        for (Size bits = 0; bits < 32; ++bits) {
            if (box.multiplier_sizes[first] < (bits + 1) * one_bit) ++box.groups_within[bits];
            if (box.multiplier_sizes[last] < bits * one_bit) ++box.groups_below[bits];
        }
    }
}

void Sweep::confirm(std::span<const Suspect> suspects, std::vector<Exponents>& hits) const {
    for (const Suspect suspect : suspects) {
        Exponents exponents = region_->least_member();
        head_list_.add_exponents(suspect.head, exponents);
        seed_list_.add_exponents(suspect.seed, exponents);
        node_list_.add_exponents(suspect.node, exponents);
        multiplier_list_.add_exponents(multiplier_order_.at(suspect.multiplier), exponents);
        divisor_list_.add_exponents(divisor_order_.at(suspect.divisor), exponents);
        if (!region_->contains(exponents)) continue;
        const Integer m = space_->value(exponents);
        if (space_->has_length(m) && !zero_words(m, space_->word_bits).empty())
            hits.push_back(std::move(exponents));
    }
}

}  // namespace isoforge::search
