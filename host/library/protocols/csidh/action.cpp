#include "host/library/protocols/csidh/action.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

namespace isoforge::csidh {
namespace {

using Run = RoundStrategy::Run;

// Where the prime times the bytes of an element is larger than this, keeping the isogenies would take much
// memory, and building one again costs little beside using it.
constexpr std::size_t largest_isogeny_to_keep = 1 << 17;

// A point on the curve takes the steps of positive exponents, and one on the twist those of negative ones.
enum Side { on_curve, on_twist };

}  // namespace

// The exponents that are still to be applied, in memory that is wiped.
class Exponents {
public:
    explicit Exponents(std::span<const std::int16_t> exponents)
        : storage_(exponents.size() * sizeof(std::int64_t)) {
        std::ranges::copy(exponents, storage_.at(0));
    }

    [[nodiscard]] bool is_negative(std::size_t i) const { return storage_.at(0)[i] < 0; }
    [[nodiscard]] bool is_zero(std::size_t i) const { return storage_.at(0)[i] == 0; }
    void step_towards_zero(std::size_t i) {
        std::int64_t& exponent = storage_.at(0)[i];
        exponent += (-exponent >> 63) - (exponent >> 63);
    }

private:
    detail::Storage<std::int64_t> storage_;
};

// What the two variants share. A walk keeps a stack of the points that wait for their turn.
class GroupAction::Walk {
protected:
    Walk(GroupAction& action, isoforge_curve* curve, std::span<const std::int16_t> exponents)
        : action_(action),
          parameters_(action.parameters_),
          curves_(parameters_.curves()),
          curve_(curve),
          exponents_(exponents),
          stack_(parameters_.field(), 2 * std::min(exponents.size(), RoundStrategy::longest_round)) {}

    template <class Predicate>
    [[nodiscard]] std::vector<std::size_t> primes_where(const Predicate& predicate) const {
        std::vector<std::size_t> primes;
        std::ranges::copy_if(parameters_.all(), std::back_inserter(primes), predicate);
        return primes;
    }

    [[nodiscard]] std::vector<std::size_t> primes_outside(Indices kept) const {
        return primes_where([&](std::size_t i) { return !std::ranges::binary_search(kept, i); });
    }

    // Four times a uniform point of one side, which it returns. Both sides have as many x, on every curve.
    Side sample(isoforge_point* p) {
        const Field& field = parameters_.field();
        std::vector<std::uint8_t> bytes = field.modulus();
        const auto top_mask = static_cast<std::uint8_t>(0xff >> std::countl_zero(bytes.back()));
        Element x(field);
        do {
            action_.chance_.fill(bytes);
            bytes.back() &= top_mask;
        } while (isoforge_decode(field, x, bytes.data(), bytes.size()) != ISOFORGE_OK);
        curves_.set(p, x);
        const bool is_on_curve = action_.chance_.reveal(curves_.is_on_curve(p, curve_));
        parameters_.clear_even_part(p, curve_);
        return is_on_curve ? on_curve : on_twist;
    }

    // The isogeny of prime i from the kernel at `height`: its codomain, and the images of the points below.
    void step(isoforge_curve* codomain, isoforge_point* images, std::size_t i, std::size_t height) {
        std::optional<Isogeny>& isogeny = action_.isogenies_[i];
        const std::uint32_t prime = parameters_.primes()[i];
        if (!isogeny) {
            const std::uint32_t usual_points = action_.options_.variant == ISOFORGE_CSIDH_FAST ? 2 : 3;
            isogeny.emplace(parameters_.field(), prime,
                            IsogenyOptions{action_.options_.method, action_.options_.threads, usual_points});
        }
        isogeny->set_kernel(stack_[height], curve_);
        isogeny->evaluate(images, stack_[0], height);
        isogeny->codomain(codomain);
        if (prime * parameters_.field().encoded_size() > largest_isogeny_to_keep) isogeny.reset();
    }

    GroupAction& action_;
    const Parameters& parameters_;
    const Curves& curves_;
    isoforge_curve* curve_;
    Exponents exponents_;
    Points stack_;
};

// Each random point serves the primes of its own side that still have steps to take.
class GroupAction::FastWalk : Walk {
public:
    FastWalk(GroupAction& action, isoforge_curve* curve, std::span<const std::int16_t> exponents)
        : Walk(action, curve, exponents) {}

    void run() {
        std::array<RoundStrategy, 2> strategies;
        while (true) {
            for (const Side side : {on_curve, on_twist}) {
                if (!strategies[side].has_rounds()) strategies[side] = {parameters_, pending(side), false};
            }
            if (std::ranges::none_of(strategies, &RoundStrategy::has_rounds)) return;
            RoundStrategy& strategy = strategies[sample(stack_[0])];
            if (!strategy.has_rounds()) continue;
            const Run round = strategy.take_round();
            parameters_.multiply_or_lose(stack_[0], primes_outside(strategy.primes(round)), curve_);
            descend(strategy, round, 0);
        }
    }

private:
    [[nodiscard]] std::vector<std::size_t> pending(Side side) const {
        return primes_where([&](std::size_t i) {
            return !exponents_.is_zero(i) && exponents_.is_negative(i) == (side == on_twist);
        });
    }

    // The order of the point at `height` divides the product of the run's primes.
    void descend(const RoundStrategy& strategy, Run run, std::size_t height) {
        const Indices primes = strategy.primes(run);
        if (curves_.is_infinity(stack_[height])) {
            // A chain may have lost these primes from this point, and not from those below.
            for (std::size_t below = 0; below < height; ++below) {
                parameters_.multiply_or_lose(stack_[below], primes, curve_);
            }
        } else if (run.size() == 1) {
            step(curve_, stack_[0], primes[0], height);
            exponents_.step_towards_zero(primes[0]);
        } else {
            const Run later{strategy.split(run), run.end};
            curves_.copy(stack_[height + 1], stack_[height]);
            parameters_.multiply_or_lose(stack_[height + 1], strategy.primes(later), curve_);
            descend(strategy, {run.first, later.first}, height + 1);
            descend(strategy, later, height);
        }
    }
};

// Onuki, Aikawa, Yamazaki and Takagi, "A faster constant-time algorithm of CSIDH keeping two points". Every
// prime takes `bound` steps, real or dummy, and the stack holds pairs: a point of each side. A step is put
// off if its kernel is infinity, which has a chance of 1 / prime on either side, whatever came before. No
// chain may lose a point here, since that would show which primes share a side.
class GroupAction::ConstantTimeWalk : Walk {
public:
    ConstantTimeWalk(GroupAction& action, isoforge_curve* curve, std::span<const std::int16_t> exponents)
        : Walk(action, curve, exponents),
          steps_left_(exponents.size(), action.options_.bound),
          images_(stack_),
          codomain_(parameters_.field()) {}

    void run() {
        while (true) {
            RoundStrategy strategy(parameters_,
                                   primes_where([&](std::size_t i) { return steps_left_[i] > 0; }), true);
            if (!strategy.has_rounds()) return;
            while (strategy.has_rounds()) {
                const Run round = strategy.take_round();
                sample_pair();
                narrow(0, strategy.primes(round), primes_outside(strategy.primes(round)));
                descend(strategy, round, 0);
            }
        }
    }

private:
    void sample_pair() {
        for (std::array<bool, 2> found{}; !found[on_curve] || !found[on_twist];) {
            const Side side = sample(images_[0]);
            curves_.copy(stack_[side], images_[0]);
            found[side] = true;
        }
    }

    // Clears primes from the pair at `height`. If one prime is kept, the first point becomes its kernel.
    void narrow(std::size_t height, Indices kept, Indices cleared) {
        if (kept.size() == 1) {
            curves_.swap_if(stack_[height], stack_[height + 1], exponents_.is_negative(kept[0]));
        } else {
            parameters_.multiply(stack_[height + 1], cleared, kept[0], curve_);
        }
        parameters_.multiply(stack_[height], cleared, kept[0], curve_);
    }

    void descend(const RoundStrategy& strategy, Run run, std::size_t height) {
        if (run.size() == 1) return try_step(strategy.primes(run)[0], height);
        const Run earlier{run.first, strategy.split(run)};
        const Run later{earlier.end, run.end};
        for (const Side side : {on_curve, on_twist})
            curves_.copy(stack_[height + 2 + side], stack_[height + side]);
        narrow(height + 2, strategy.primes(earlier), strategy.primes(later));
        descend(strategy, earlier, height + 2);
        narrow(height, strategy.primes(later), strategy.primes(earlier));
        descend(strategy, later, height);
    }

    void try_step(std::size_t i, std::size_t height) {
        if (action_.chance_.reveal(curves_.is_infinity(stack_[height]))) return;
        step(codomain_, images_[0], i, height);
        const bool is_dummy = exponents_.is_zero(i);
        curves_.select(curve_, curve_, codomain_, is_dummy);
        for (std::size_t k = 0; k < height; ++k) curves_.select(stack_[k], stack_[k], images_[k], is_dummy);
        exponents_.step_towards_zero(i);
        --steps_left_[i];
    }

    std::vector<std::uint32_t> steps_left_;
    Points images_;
    Curve codomain_;
};

GroupAction::GroupAction(const Parameters& parameters, const CsidhOptions& options, Chance& chance)
    : parameters_(parameters), options_(options), chance_(chance), isogenies_(parameters.primes().size()) {}

void GroupAction::apply(isoforge_curve* curve, std::span<const std::int16_t> exponents) {
    const bool is_fast = options_.variant == ISOFORGE_CSIDH_FAST;
    const auto bound = static_cast<std::int32_t>(is_fast ? ISOFORGE_CSIDH_MAX_EXPONENT : options_.bound);
    std::int32_t margins = 0;
    for (const std::int16_t exponent : exponents) margins |= (bound - exponent) | (bound + exponent);
    if (chance_.reveal(margins < 0)) throw Error(ISOFORGE_EXPONENT_OUT_OF_RANGE);

    if (is_fast) {
        FastWalk(*this, curve, exponents).run();
    } else {
        ConstantTimeWalk(*this, curve, exponents).run();
    }
}

}  // namespace isoforge::csidh
