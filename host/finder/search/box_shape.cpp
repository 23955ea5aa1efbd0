// The exponents of a region's numbers are close to independent and geometric: each bit that one prime takes
// leaves 2^-decay as many choices for the others. That predicts how many groups of corners and anchors a
// shape needs, those of half-empty boxes included. A greedy ascent then spends each bit of the box where it
// saves most.
#include "host/finder/search/box_shape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>
#include <utility>

namespace isoforge::search {
namespace {

constexpr double impossible = std::numeric_limits<double>::infinity();

double bits_of(Size size) { return 1.0 * size / one_bit; }

// The decay at which the mean number fills the room.
double saddle_point(std::span<const Axis> axes, Size room) {
    const auto mean_bits = [axes](double decay) {
        double bits = 0;
        for (const Axis& axis : axes) {
            const double rate = decay * std::numbers::ln2 * bits_of(axis.weight);
            bits +=
                bits_of(axis.weight) * (1 / std::expm1(rate) - axis.width / std::expm1(rate * axis.width));
        }
        return bits;
    };
    double low = 1e-5;
    double high = 2;
    for (int halving = 0; halving < 10; ++halving) {
        const double middle = std::sqrt(low * high);
        (mean_bits(middle) > bits_of(room) ? low : high) = middle;
    }
    return low;
}

// A shape's totals, which are products over the axes.
struct ShapeTotals {
    double groups = 1, anchors = 1;  // to a number; with a lift, to a number and a bit of length
    double lifts = 1;                // to a number
    double divisors = 1, shorts = 1, longs = 1;
    double powers = 1;  // 2 to the number of prime factors of D
    double modulus = 1, largest_short = 1, largest_long = 1;

    ShapeTotals() = default;
    ShapeTotals(const Axis& axis, double decay, bool is_lifted)
        : divisors(axis.divisors),
          shorts(axis.shorts),
          longs(axis.longs),
          powers(std::exp2(divisors - 1)),
          modulus(std::pow(axis.prime, divisors - 1)),
          largest_short(std::pow(axis.prime, divisors * (shorts - 1))),
          largest_long(std::pow(axis.prime, divisors * shorts * (longs - 1))) {
        const double rate = -decay * std::numbers::ln2 * bits_of(axis.weight);
        const auto every = [&](unsigned step) {
            const unsigned steps = (axis.width + step - 1) / step;
            return std::expm1(rate * step * steps) / std::expm1(rate * step);
        };
        const auto share = [&, all = is_lifted ? 0 : every(1)](unsigned step) {
            return is_lifted ? 1 / (step * std::log2(axis.prime)) : every(step) / all;
        };
        groups = share(axis.divisors * axis.shorts);
        anchors = share(axis.side());
        lifts = is_lifted ? 1 : anchors;
    }

    // With one axis changed.
    ShapeTotals replacing(const ShapeTotals& before, const ShapeTotals& after) const {
        using Self = ShapeTotals;
        ShapeTotals result = *this;
        for (const auto total :
             {&Self::groups, &Self::anchors, &Self::lifts, &Self::divisors, &Self::shorts, &Self::longs,
              &Self::powers, &Self::modulus, &Self::largest_short, &Self::largest_long}) {
            result.*total = this->*total / before.*total * after.*total;
        }
        return result;
    }
};

class Shaper {
public:
    Shaper(std::span<Axis> axes, const SieveJob& job)
        : axes_(axes), job_(job), decay_(saddle_point(axes.subspan(job.is_lifted ? 1 : 0), job.room)) {
        for (std::size_t i = 0; i < axes.size(); ++i)
            total_ = total_.replacing({}, of_axis_.emplace_back(totals_of(axes[i], i)));
    }

    // Lengthens one kind of side while that pays, as if the other kinds will save so much on the anchors and
    // on the groups.
    void grow(unsigned Axis::* side, double fewer_anchors, double fewer_groups) {
        while (true) {
            const double present = cost(total_, fewer_anchors, fewer_groups);
            std::size_t best = 0;
            double best_gain = 0;
            for (std::size_t i = 0; i < axes_.size(); ++i) {
                Axis longer = axes_[i];
                ++(longer.*side);
                if (axes_[i].side() >= longer.width || std::pow(longer.prime, longer.side()) >= 0x1p32)
                    continue;
                const ShapeTotals total = total_.replacing(of_axis_[i], totals_of(longer, i));
                const double spent = side == &Axis::divisors ? total.modulus / total_.modulus
                                                             : 1.0 * (longer.*side) / (axes_[i].*side);
                const double gain =
                    std::log(present / cost(total, fewer_anchors, fewer_groups)) / std::log(spent);
                if (gain > best_gain) std::tie(best, best_gain) = std::pair(i, gain);
            }
            if (best_gain == 0) return;
            ++(axes_[best].*side);
            const ShapeTotals after = totals_of(axes_[best], best);
            total_ = total_.replacing(std::exchange(of_axis_[best], after), after);
        }
    }

    SieveForecast forecast() const { return {total_.lifts, cost(total_, 1, 1)}; }

private:
    ShapeTotals totals_of(const Axis& axis, std::size_t i) const {
        return {axis, decay_, job_.is_lifted && i == 0};
    }

    // How much of the numbers lies within this factor of the window.
    double near_window(double factor) const {
        const double bits = bits_of(job_.window) + std::log2(factor);
        return job_.is_lifted ? bits : 1 - std::exp2(-decay_ * bits);
    }

    double cost(const ShapeTotals& total, double fewer_anchors, double fewer_groups) const {
        const bool allowed = total.modulus < std::exp2(std::min(job_.word_bits, 32U) - 1) &&
                             total.divisors < Box::most_divisors + 0.5 &&
                             total.shorts < Box::group_size + 0.5 && total.longs < Box::most_groups + 0.5 &&
                             total.powers <= 1U << Box::most_powers && total.largest_short < 0x1p24 &&
                             total.largest_long < 0x1p32;
        if (!allowed) return impossible;
        const SieveCosts& costs = job_.costs;
        const double step = 0.4 * costs.anchor;  // a number times a word; the rest of an anchor is its scan
        const double group_span = total.modulus * total.largest_short;
        const double scanned = total.anchors * near_window(group_span * total.largest_long);
        const double walk = job_.is_lifted ? scanned + total.lifts * (4 + 0.6 * job_.words) : total.anchors;
        const double small =
            std::ldexp(total.modulus, -static_cast<int>(job_.word_bits)) + total.largest_short * 0x3p-32;
        const double group = Box::group_size / fewer_groups + total.shorts * small * costs.survivor;
        return (walk * step + scanned * (costs.anchor - step)) / fewer_anchors +
               total.groups * near_window(group_span) * group;
    }

    std::span<Axis> axes_;
    const SieveJob& job_;
    double decay_;
    std::vector<ShapeTotals> of_axis_;
    ShapeTotals total_;
};

}  // namespace

SieveForecast shape_boxes(std::span<Axis> axes, const SieveJob& job) {
    constexpr double usual_shorts = 3, usual_longs = 4;  // what they save, in boxes that are not quite full
    Shaper shaper(axes, job);
    shaper.grow(&Axis::divisors, usual_shorts * usual_longs, usual_shorts);
    shaper.grow(&Axis::shorts, usual_longs, 1);
    shaper.grow(&Axis::longs, 1, 1);
    return shaper.forecast();
}

}  // namespace isoforge::search
