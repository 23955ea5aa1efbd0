// The exponents of a region's numbers are close to independent and geometric: each bit that one prime takes
// leaves 2^-decay as many choices for the others. That predicts how many corners and anchors a shape needs,
// those of half-empty boxes included. A greedy ascent then spends each bit of the box where it saves most.
#include "host/finder/search/box_shape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isoforge::search {
namespace {

constexpr double impossible = std::numeric_limits<double>::infinity();

// The decay at which the mean number fills the room.
double saddle_point(std::span<const Axis> axes, double room) {
    const auto mean_bits = [axes](double decay) {
        double bits = 0;
        for (const Axis& axis : axes) {
            const double rate = decay * std::log(axis.prime);
            bits +=
                std::log2(axis.prime) * (1 / std::expm1(rate) - axis.width / std::expm1(rate * axis.width));
        }
        return bits;
    };
    double low = 1e-5;
    double high = 2;
    for (int halving = 0; halving < 10; ++halving) {
        const double middle = std::sqrt(low * high);
        (mean_bits(middle) > room ? low : high) = middle;
    }
    return low;
}

// A shape's totals, which are products over the axes.
struct ShapeTotals {
    double corners = 1;  // to a number
    double anchors = 1;  // to a number
    double modulus = 1;
    double divisors = 1;
    double multipliers = 1;
    double largest_multiplier = 1;

    ShapeTotals() = default;
    ShapeTotals(const Axis& axis, double decay) {
        const double rate = -decay * std::log(axis.prime);
        const auto every = [&](unsigned step) {
            const unsigned steps = (axis.width + step - 1) / step;
            return std::expm1(rate * step * steps) / std::expm1(rate * step);
        };
        corners = every(axis.divisors) / every(1);
        anchors = every(axis.side()) / every(1);
        modulus = std::pow(axis.prime, axis.divisors - 1);
        divisors = axis.divisors;
        multipliers = axis.multipliers;
        largest_multiplier = std::pow(axis.prime, axis.side() - axis.divisors);
    }

    // With one axis changed.
    ShapeTotals replacing(const ShapeTotals& before, const ShapeTotals& after) const {
        ShapeTotals result = *this;
        for (const auto total :
             {&ShapeTotals::corners, &ShapeTotals::anchors, &ShapeTotals::modulus, &ShapeTotals::divisors,
              &ShapeTotals::multipliers, &ShapeTotals::largest_multiplier}) {
            result.*total = this->*total / before.*total * after.*total;
        }
        return result;
    }
};

class Shaper {
public:
    Shaper(std::span<Axis> axes, double room, unsigned word_bits, SieveCosts costs)
        : axes_(axes), decay_(saddle_point(axes, room)), word_bits_(word_bits), costs_(costs) {}

    // Lengthens one kind of side while that pays, with anchors at this cost.
    void grow(unsigned Axis::* side, double anchor_cost) {
        while (true) {
            Axis* best = nullptr;
            ShapeTotals best_total;
            double best_gain = 0;
            for (Axis& axis : axes_) {
                Axis longer = axis;
                ++(longer.*side);
                if (!fits(longer)) continue;
                const ShapeTotals total =
                    total_.replacing(ShapeTotals(axis, decay_), ShapeTotals(longer, decay_));
                const double bits = std::log2(axis.prime) * (longer.side() - axis.side());
                const double gain = std::log(cost(total_, anchor_cost) / cost(total, anchor_cost)) / bits;
                if (gain <= best_gain) continue;
                best = &axis;
                best_total = total;
                best_gain = gain;
            }
            if (best == nullptr) return;
            ++(best->*side);
            total_ = best_total;
        }
    }

    double anchors() const { return total_.anchors; }

private:
    static bool fits(const Axis& axis) {
        return axis.side() - axis.divisors < axis.width && axis.divisors <= axis.width &&
               std::pow(axis.prime, axis.side()) < 0x1p32;
    }

    double cost(const ShapeTotals& total, double anchor_cost) const {
        const bool allowed = total.modulus < std::exp2(std::min(word_bits_, 32U) - 1) &&
                             total.divisors < Box::most_divisors + 0.5 &&
                             total.multipliers < Box::most_multipliers + 0.5 &&
                             total.largest_multiplier < 0x1p29;
        if (!allowed) return impossible;
        // Only the last group of multipliers has a bound near the largest.
        const double error = total.largest_multiplier * std::min(1.0, Box::group_size / total.multipliers);
        const double survivors = std::ldexp(total.modulus, -static_cast<int>(word_bits_)) + error * 0x1p-32;
        return total.anchors * anchor_cost + total.corners * (1 + costs_.survivor * survivors);
    }

    std::span<Axis> axes_;
    double decay_;
    unsigned word_bits_;
    SieveCosts costs_;
    ShapeTotals total_;
};

}  // namespace

double shape_boxes(std::span<Axis> axes, double room, unsigned word_bits, SieveCosts costs) {
    constexpr double usual_multipliers = 8;
    Shaper shaper(axes, room, word_bits, costs);
    shaper.grow(&Axis::divisors, costs.anchor / usual_multipliers);
    shaper.grow(&Axis::multipliers, costs.anchor);
    return shaper.anchors();
}

}  // namespace isoforge::search
