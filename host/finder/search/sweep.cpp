#include "host/finder/search/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoforge::search {
namespace {

constexpr Size any_size = 32 * one_bit;  // of a multiplier or a divisor

// The progressions that one list takes from the pool.
class Share {
public:
    explicit Share(Size room) : room_(room), count_(room) {}

    // Takes them in order, while it has at most `most` of them and `limit` products.
    void take_fitting(std::vector<Progression>& pool, std::size_t limit, std::size_t most = SIZE_MAX) {
        constexpr int patience = 3;
        int refused = 0;
        std::erase_if(pool, [&](const Progression& progression) {
            if (taken_.size() == most || refused == patience) return false;
            if (count_.bound_with(progression) > limit) {
                ++refused;
                return false;
            }
            count_.add(progression);
            taken_.push_back(progression);
            return true;
        });
    }

    Products list() const { return {taken_, room_, static_cast<std::size_t>(count_.bound())}; }

private:
    Size room_;
    ProductCount count_;
    std::vector<Progression> taken_;
};

// The walk leaves a progression for the seeds, or most lanes would be idle. In a small region it is short,
// so that what it leaves has a product for every lane.
Products take_walk(std::vector<Progression>& pool, Size room, const Capacity& capacity) {
    constexpr std::size_t shortest = 64;
    for (std::size_t limit = capacity.nodes;; limit /= 4) {
        std::vector<Progression> rest = pool;
        Share walk(room);
        walk.take_fitting(rest, limit, std::min<std::size_t>(capacity.slots, pool.size() / 2));
        if (limit > shortest && ProductCount(room, rest).bound() < capacity.lanes) continue;
        pool = std::move(rest);
        return walk.list();
    }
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

    sweep.least = space.value(region.least_member());
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, sweep.least.get_mpz_t());
    sweep.least_size = static_cast<Size>(exponent) * one_bit + size_of(mantissa);
    const Size room = tables.ceiling - sweep.least_size;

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

    sweep.node_list_ = take_walk(pool, room, capacity);

    // Both lists cost the same to make, so the seeds take more of the primes while the heads outnumber them.
    constexpr double fewest_seeds = 1024;
    auto seed_limit = static_cast<std::size_t>(
        std::clamp<double>(anchors / capacity.anchors_per_seed, fewest_seeds, capacity.seeds));
    Share seeds(room);
    double head_count = 0;
    while (true) {
        const bool is_last = seed_limit == capacity.seeds;
        const std::size_t head_limit = is_last ? capacity.heads : std::min(2 * seed_limit, capacity.heads);
        seeds.take_fitting(pool, seed_limit);
        head_count = ProductCount(room, pool).bound();
        if (head_count <= head_limit) break;
        if (is_last) return std::nullopt;
        seed_limit = std::min(4 * seed_limit, capacity.seeds);
    }

    sweep.seeds = seeds.list();
    sweep.heads = Products(std::move(pool), room, static_cast<std::size_t>(head_count));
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
        heads.add_exponents(suspect.head, exponents);
        seeds.add_exponents(suspect.seed, exponents);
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
