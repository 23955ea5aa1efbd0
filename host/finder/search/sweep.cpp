#include "host/finder/search/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/finder/search/multiples.hpp"

namespace isoforge::search {
namespace {

constexpr Size any_size = 32 * one_bit;  // of a multiplier or a divisor

// The progressions that one list takes from the pool.
class Share {
public:
    explicit Share(ListBounds bounds) : bounds_(bounds), count_(bounds.weight) {}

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

    Products list() const { return {taken_, bounds_, static_cast<std::size_t>(count_.bound())}; }

private:
    ListBounds bounds_;
    ProductCount count_;
    std::vector<Progression> taken_;
};

// The walk leaves a progression for the seeds, or most lanes would be idle. In a small region it is short,
// so that what it leaves has a product for every lane.
Products take_walk(std::vector<Progression>& pool, ListBounds bounds, const Capacity& capacity) {
    constexpr std::size_t shortest = 64;
    for (std::size_t limit = capacity.nodes;; limit /= 4) {
        std::vector<Progression> rest = pool;
        Share walk(bounds);
        walk.take_fitting(rest, limit, std::min<std::size_t>(capacity.slots, pool.size() / 2));
        if (limit > shortest && ProductCount(bounds.weight, rest).bound() < capacity.lanes) continue;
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

// From one anchor to the next, the lightest first.
std::vector<Progression> steps_of(std::span<const Axis> axes) {
    std::vector<Progression> steps;
    for (const Axis& axis : axes) {
        if (axis.anchors() > 1)
            steps.emplace_back(axis.index, axis.prime, axis.side(), axis.anchors()).weight =
                axis.weight * static_cast<Size>(axis.side());
    }
    std::ranges::sort(steps, {}, &Progression::weight);
    return steps;
}

double count_within(std::span<const Axis> axes, Size weight) {
    return ProductCount(weight, steps_of(axes)).bound();
}

// The axes that a budget leaves, with weights that make it `limit`. Rounding them down loses nothing.
std::vector<Axis> weighed(std::vector<Axis> axes, const WeightLimit& budget, Size limit) {
    for (Axis& axis : std::span(axes).subspan(1)) {
        const double weight = budget.weights[axis.index] / budget.limit;
        axis.width = static_cast<unsigned>(std::min<double>(axis.width, 1 / weight + 1));
        axis.weight = static_cast<Size>(std::min(weight, 1.0) * limit);
    }
    std::erase_if(axes, [](const Axis& axis) { return axis.width == 1; });
    return axes;
}

}  // namespace

Sweep::Sweep(const SearchJob& job)
    : least(job.space.value(job.region.least_member())), space_(&job.space), region_(&job.region) {
    tables.words = (space_->max_bits + 31) / 32;
    tables.max_bits = space_->max_bits;
    tables.floor = static_cast<Size>(space_->min_bits - 1) * one_bit - size_error;
    tables.ceiling = static_cast<Size>(space_->max_bits) * one_bit + size_error;
    tables.walk_ceiling = tables.ceiling;

    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, least.get_mpz_t());
    least_size = static_cast<Size>(exponent) * one_bit + size_of(mantissa);
    room_ = tables.ceiling - least_size;
    tables.seed_words = std::min<unsigned>((room_ + size_error) / (32 * one_bit) + 1, tables.words);
}

std::optional<Sweep> Sweep::plan(const SearchJob& job, Method method, const Capacity& capacity) {
    Sweep sweep(job);
    const Approach approach = sweep.choose(method, job.budget, capacity.costs);
    sweep.method = approach.method;
    if (!sweep.list_products(approach, capacity)) return std::nullopt;
    sweep.lay_out_box(approach.axes);
    if (approach.is_lifted) sweep.lay_out_lift(approach.axes.front());
    if (approach.method == Method::euclid) sweep.lay_out_euclid(approach);
    sweep.lay_out_walk();
    return sweep;
}

Sweep::Approach Sweep::choose(Method wanted, const WeightLimit* budget, SieveCosts costs) const {
    std::vector<Axis> axes;
    for (std::size_t j = 0; j < space_->primes.size(); ++j) {
        const std::uint32_t prime = space_->primes[j];
        if (const unsigned width = region_->ranges[j].width(); width > 1)
            axes.push_back({j, prime, width, size_of(prime)});
    }
    if (wanted == Method::brute) return {wanted, axes, {room_, room_}, false, count_within(axes, room_)};

    // Divide m by its primes, one at a time, until the next would take their product out of reach. What is
    // left is an anchor: without that next prime, it is at least the reach shorter than m.
    constexpr double overhang = 2;  // anchors to a number that is short enough with all of its primes
    const auto reach = static_cast<Size>(euclid_reach_bits(space_->word_bits)) * one_bit;
    Approach best{Method::euclid, axes, {room_, room_ - reach, true}};
    best.anchors = overhang * count_within(axes, std::max(room_ - reach, 0));
    best.cost = best.anchors * costs.euclid;
    if (wanted == Method::euclid) return best;

    const auto consider = [&](Approach approach) {
        if (approach.cost <= best.cost) best = std::move(approach);
    };
    consider(sieve(axes, room_, false, costs));
    if (axes.empty() || axes.front().index != 0) return best;
    constexpr Size whole_budget = 256 * one_bit;
    if (budget != nullptr) {
        consider(sieve(weighed(axes, *budget, whole_budget), whole_budget, true, costs));
    } else if (8 * (tables.ceiling - tables.floor) < room_) {
        // Few primes fill a long range thinly, so a group of seeds is wider than the window. The model leaves
        // that out.
        if (best.method == Method::sieve) best.cost *= 1 + room_ / (512.0 * one_bit);
        consider(sieve(axes, room_, true, costs));
    }
    return best;
}

Sweep::Approach Sweep::sieve(std::vector<Axis> axes, Size weight, bool is_lifted, SieveCosts costs) const {
    const double numbers = count_within(std::span(axes).subspan(is_lifted ? 1 : 0), weight);
    const auto [anchors, cost] = shape_boxes(
        axes, {weight, tables.ceiling - tables.floor, is_lifted, tables.words, space_->word_bits, costs});
    return {Method::sieve, std::move(axes), {room_, weight}, is_lifted, numbers * anchors, numbers * cost};
}

bool Sweep::list_products(const Approach& approach, Capacity capacity) {
    ListBounds bounds = approach.bounds;
    bounds.weight = std::max(bounds.weight, 0);
    const std::size_t overhang = bounds.overhangs ? 3 : 1;  // which ProductCount leaves out
    if (approach.method == Method::euclid) {
        // A run of Euclid's algorithm costs far more than a seed does. Many seeds make the lanes of a group
        // alike.
        capacity.slots = std::min(capacity.slots, 4U);
        capacity.nodes = capacity.nodes / overhang + 1;
        capacity.anchors_per_seed = 4;
        if (tables.seed_words <= 4) capacity.seeds = std::max<std::size_t>(capacity.seeds, 1 << 17);
    }
    std::vector<Progression> pool = steps_of(std::span(approach.axes).subspan(approach.is_lifted ? 1 : 0));
    if (!approach.is_lifted) node_list_ = take_walk(pool, bounds, capacity);

    // Both lists cost the same to make, so the seeds take more of the primes while the heads outnumber them.
    constexpr double fewest_seeds = 1024;
    auto seed_limit = static_cast<std::size_t>(
        std::clamp<double>(approach.anchors / capacity.anchors_per_seed, fewest_seeds, capacity.seeds));
    Share seed_share(bounds);
    double head_count = 0;
    while (true) {
        const bool is_last = seed_limit == capacity.seeds;
        const std::size_t head_limit = is_last ? capacity.heads : std::min(2 * seed_limit, capacity.heads);
        seed_share.take_fitting(pool, seed_limit / overhang);
        head_count = ProductCount(bounds.weight, pool).bound();
        if (head_count * overhang <= head_limit) break;
        if (is_last) return false;
        seed_limit = std::min(4 * seed_limit, capacity.seeds);
    }
    seeds = seed_share.list();
    heads = Products(std::move(pool), bounds, static_cast<std::size_t>(head_count));
    pair_weight = bounds.weight;
    return node_list_.size() <= 1U << Suspect::node_bits && seeds.size() <= 1U << Suspect::seed_bits &&
           heads.size() <= 1U << Suspect::head_bits;
}

// The lift stops where the anchor's box could first hold a member that is long enough.
void Sweep::lay_out_lift(const Axis& axis) {
    const Progression power(axis.index, axis.prime, 1, axis.width);
    Lift& lift = tables.lift;
    lift.step = power.size;
    lift.inverse = (std::uint64_t{1} << 52) / lift.step + 1;
    lift.target = tables.floor - tables.box.size() + static_cast<Size>(axis.side() - 1) * lift.step;
    const unsigned most = lift.exponent_for(least_size);
    lift_powers =
        Products({{axis.index, axis.prime, 1, most + 1}}, tables.ceiling + lift.step).values(1, tables.words);
    node_list_ = Products({{axis.index, axis.prime, axis.side(), axis.anchors()}},
                          tables.ceiling - std::max(lift.target, least_size));
}

void Sweep::lay_out_euclid(const Approach& approach) {
    const auto reach = static_cast<Size>(euclid_reach_bits(space_->word_bits)) * one_bit;
    tables.walk_ceiling -= reach;
    if (!seeds.progressions().empty()) pair_weight += seeds.progressions().back().weight;
    Integer product = 1;
    for (const Axis& axis : approach.axes) product *= power(axis.prime, (reach / axis.weight + 7) / 8);
    tables.smooth.words = (bit_length(product) + 31) / 32;
    smooth_product = Products({}, 0).values(product, tables.smooth.words);
}

// Each progression has a slot of the stack. The last shares the root's, which nothing needs after it.
void Sweep::lay_out_walk() {
    const auto& entries = node_list_.entries();
    const bool is_lifted = tables.lift.step != 0;  // then the product to be lifted takes the first slot
    tables.node_count = entries.size();
    tables.slots = is_lifted ? 2 : std::max<std::size_t>(node_list_.progressions().size(), 1);
    const auto root_slot = static_cast<std::uint8_t>(tables.slots - 1);
    nodes = {{1, 0, method == Method::euclid ? -2 * any_size : 0, 0, root_slot, root_slot}};
    for (const ListEntry& entry : std::span(entries).subspan(1)) {
        const Size weight = method == Method::euclid ? entries[entry.parent].size : entry.size;
        nodes.push_back({node_list_.progressions()[entry.progression].factor, entry.size, weight, 0,
                         nodes[entry.parent].to, static_cast<std::uint8_t>(entry.progression)});
    }
    for (std::size_t i = nodes.size(); i-- > 0;) {
        std::size_t skip = i + 1;
        while (skip < nodes.size() && nodes[skip].weight >= nodes[i].weight) skip = nodes[skip].skip;
        nodes[i].skip = skip;
    }
}

void Sweep::lay_out_box(std::span<const Axis> axes) {
    Box& box = tables.box;
    std::vector<Progression> of_divisors, of_shorts, of_longs;
    for (const Axis& axis : axes) {
        if (axis.divisors > 1) of_divisors.emplace_back(axis.index, axis.prime, 1, axis.divisors);
        if (axis.shorts > 1) of_shorts.emplace_back(axis.index, axis.prime, axis.divisors, axis.shorts);
        if (axis.longs > 1)
            of_longs.emplace_back(axis.index, axis.prime, axis.divisors * axis.shorts, axis.longs);
        for (std::uint32_t k = 1, power = axis.prime; k < axis.divisors; ++k, power *= axis.prime) {
            const PowerTest test = PowerTest::of(power);
            box.power_inverses.at(box.power_count) = test.inverse;
            box.power_limits[box.power_count] = test.limit;
            box.primes_less_one[box.power_count++] = axis.prime - 1;
        }
    }

    const auto list = [](std::vector<Progression>& progressions, Products& products,
                         std::vector<std::uint32_t>& order) {
        products = Products(std::move(progressions), any_size);
        std::vector<std::uint32_t> values = products.values(1, 1);
        order = ascending(values);
        std::ranges::sort(values);
        return values;
    };
    for (const std::uint32_t d : list(of_divisors, divisor_list_, divisor_order_))
        divisors.push_back({d, size_of(d)});
    box.divisor_count = divisors.size();
    box.modulus = divisors.back().value;
    box.modulus_size = divisors.back().size;

    const std::vector<std::uint32_t> shorts = list(of_shorts, short_list_, short_order_);
    const std::vector<std::uint32_t> longs = list(of_longs, long_list_, long_order_);
    for (std::size_t i = 0; i < Box::group_size; ++i) {
        box.short_multipliers[i] = shorts[std::min(i, shorts.size() - 1)];
        box.short_sizes[i] = size_of(box.short_multipliers[i]);
    }
    for (std::size_t group = 0; group < Box::most_groups; ++group) {
        box.long_multipliers[group] = longs[std::min(group, longs.size() - 1)];
        box.long_sizes[group] = size_of(box.long_multipliers[group]);
        for (std::size_t i = 0; i < Box::group_size; ++i)
            box.multipliers[Box::group_size * group + i] =
                std::uint64_t{box.long_multipliers[group]} * box.short_multipliers[i];
        if (group >= longs.size()) continue;
        for (std::size_t i = 0; i < shorts.size(); ++i) {
            for (Size bits = 0; bits * one_bit <= box.long_sizes[group] + box.short_sizes[i]; ++bits)
                box.multipliers_from.at(bits) |= 1U << (Box::group_size * group + i);
        }
        for (Size bits = 0; bits <= 32; ++bits) {
            if (box.long_sizes[group] < (bits + 1) * one_bit) ++box.groups_within[bits];
            if (box.long_sizes[group] < bits * one_bit) ++box.groups_below[bits];
        }
    }

    const double reach = std::ceil(std::ldexp(box.modulus, 32 - static_cast<int>(space_->word_bits)));
    box.bound = static_cast<std::uint32_t>(reach) + 3 * shorts.back();
    box.signed_bound = static_cast<std::int32_t>(std::int64_t{INT32_MIN} + box.bound);

    // Up to this mean error, the further survivors cost less than the exact fractions would.
    constexpr double tolerable_error = 0x1p21;
    box.is_coarse =
        std::accumulate(longs.begin(), longs.end(), 0.0) * shorts.back() < tolerable_error * longs.size() &&
        reach + 1.0 * longs.back() * shorts.back() < 0x1p31;
    for (std::size_t group = 0; group < Box::most_groups && box.is_coarse; ++group) {
        const std::int64_t error = std::int64_t{box.long_multipliers[group]} * shorts.back();
        box.coarse_bounds[group] = static_cast<std::int32_t>(box.signed_bound + error);
    }
    box.clear_size = std::max(31 * one_bit - size_of(box.bound), 0);
}

void Sweep::confirm(std::span<const Suspect> suspects, std::vector<Exponents>& hits) const {
    const auto try_member = [&](const Exponents& exponents) {
        if (!region_->contains(exponents)) return;
        const Integer m = space_->value(exponents);
        if (space_->has_length(m) && !zero_words(m, space_->word_bits).empty()) hits.push_back(exponents);
    };
    for (const Suspect suspect : suspects) {
        Exponents exponents = region_->least_member();
        heads.add_exponents(suspect.head, exponents);
        seeds.add_exponents(suspect.seed, exponents);
        if (tables.lift.step != 0) {
            exponents.front() += tables.lift.exponent_for(least_size + heads.entries()[suspect.head].size +
                                                          seeds.entries()[suspect.seed].size);
        }
        node_list_.add_exponents(suspect.node, exponents);
        long_list_.add_exponents(long_order_.at(suspect.multiplier / Box::group_size), exponents);
        short_list_.add_exponents(short_order_.at(suspect.multiplier % Box::group_size), exponents);
        divisor_list_.add_exponents(divisor_order_.at(suspect.divisor), exponents);
        if (method == Method::euclid) {
            visit_likely_multiples(*space_, *region_, exponents, try_member);
        } else {
            try_member(exponents);
        }
    }
}

}  // namespace isoforge::search
