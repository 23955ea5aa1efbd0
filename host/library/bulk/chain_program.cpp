// A whole chain for each job. The strategy is followed here, once, and becomes the calls on a tape.
#include <isoforge/isogeny.h>

#include <set>

#include "host/library/builder/point_stack.hpp"
#include "host/library/bulk/ready_made.hpp"
#include "host/library/bulk/roots.hpp"
#include "host/library/chain/formulas.hpp"
#include "host/library/chain/planning.hpp"
#include "host/library/curve/curve.hpp"
#include "host/library/curve/invariant.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/library/strategy/strategy.hpp"

namespace isoforge::core {
namespace {

// In products, with a square as 0.8 of one.
strategy::LinkCost counted_cost(std::uint32_t degree) {
    if (degree == 3) return {11, 5.6};
    if (degree <= 4) return {11.2, 7.6};
    return {5.6 * std::bit_width(find_addition_chain(degree)) + 5.6, 2.0 * degree};
}

// For each step, the points to put on the stack first: each is the top one times the degrees of some later
// steps.
struct Descent {
    std::size_t first;
    std::size_t end;
};
using Descents = std::vector<std::vector<Descent>>;

Descents plan_descents(std::span<const std::uint32_t> degrees) {
    strategy::Problem problem;
    std::map<std::uint32_t, strategy::LinkCost> costs;
    for (const std::uint32_t degree : degrees) {
        if (!costs.contains(degree)) costs[degree] = counted_cost(degree);
        problem.chain.push_back(costs[degree]);
    }
    const strategy::Starts starts = starts_of(strategy_of(problem, plan_optimal(problem).schedule));

    // The strategy is canonical, so the strands that run at one time form a stack.
    Descents descents(degrees.size());
    std::vector<std::size_t> leaves{degrees.size() - 1};
    for (std::size_t step = 0; step < degrees.size(); ++step, leaves.pop_back()) {
        for (std::size_t leaf = leaves.back(); leaf-- > step;) {
            if (std::cmp_not_equal(starts[leaf], step)) continue;
            descents[step].push_back({leaf + 1, leaves.back() + 1});
            leaves.push_back(leaf);
        }
    }
    return descents;
}

std::size_t most_kernels(const Descents& descents) {
    std::size_t most = 0;
    std::size_t height = 1;
    for (const auto& before_step : descents) {
        height += before_step.size();
        most = std::max(most, height--);
    }
    return most;
}

class ChainWriter {
public:
    ChainWriter(const ProgramArithmetic& f, std::vector<std::uint32_t> degrees, std::size_t points)
        : f_(f),
          degrees_(std::move(degrees)),
          descents_(plan_descents(degrees_)),
          points_(points),
          stack_(f, f.input(), points + most_kernels(descents_) + 2, std::ranges::max(degrees_) > 4),
          has_right_order_(f.always()),
          linear_(f.small(1)) {}

    void write() {
        ProgramBuilder& builder = f_.builder();
        builder.fail_if(stack_.is_singular().place(), ISOFORGE_SINGULAR_CURVE);
        for (std::size_t i = 0; i <= points_; ++i) {
            core::copy(f_, stack_[i == 0 ? points_ : i - 1], {f_.input(), f_.one()});
        }
        define_routines();
        walk();
        stack_.tape().write();
        if (degrees_.back() == 2) end_with_two();
        builder.fail_if((~has_right_order_).place(), ISOFORGE_WRONG_ORDER);
        builder.fail_if((~f_.equal(linear_, f_.one())).place(), ISOFORGE_NO_MONTGOMERY_MODEL);

        const auto [numerator, denominator] = f_.temporaries<2>();
        to_ratio(f_, {numerator, denominator}, stack_.curve());
        builder.output_quotient(*numerator, *denominator);
        j_quotient(f_, numerator, denominator, stack_.curve(), linear_, f_.temporaries<2>());
        builder.output_quotient(*numerator, *denominator);
        for (std::size_t i = 0; i < points_; ++i) output_point(f_, stack_[i]);
    }

private:
    [[nodiscard]] bool has(std::uint32_t degree) const { return std::ranges::count(degrees_, degree) > 0; }

    // In registers, for the points below `height`.
    template <class Map>
    void push(Linear height, const Map& map) const {
        for (const Linear i : f_.loop(height)) {
            const auto point = f_.view<PointView>();
            core::copy(f_, point, stack_[i]);
            map(point);
            core::copy(f_, stack_[i], point);
        }
    }

    void define_routines() {
        Tape& tape = stack_.tape();
        check_order_ = tape.define([this](Linear short_of_it, Linear multiple) {
            const ProgramMask is_finite = ~f_.is_zero(stack_[short_of_it].z);
            const ProgramMask is_right = is_finite & stack_.is_true_infinity(multiple);
            has_right_order_.assign(has_right_order_ & is_right);
        });
        if (has(3)) {
            triple_ = tape.define([this](Linear position, Linear count) { triple(position, count); });
            step_three_ = tape.define([this](Linear height) { step_three(height); });
        }
        if (has(4)) {
            open_four_ = tape.define([this](Linear height) { open_four(height); });
            step_four_ = tape.define([this](Linear height) { step_four(height); });
        }
    }

    void triple(Linear position, Linear count) const {
        const auto point = f_.view<PointView>();
        core::copy(f_, point, stack_[position]);
        for ([[maybe_unused]] const Linear turn : f_.loop(count))
            xtpl(f_, point, point, stack_.curve(), f_.temporaries<5>());
        core::copy(f_, stack_[position], point);
    }

    void step_three(Linear height) const {
        std::array kernel{*f_.element(), *f_.element()};
        to_edwards(f_, view_at<EdwardsView>(f_, kernel.data()), stack_[height]);
        xisog3(f_, stack_.curve(), view_at<EdwardsView>(f_, kernel.data()), f_.temporaries<5>());
        push(height, [&](PointView<Place> p) {
            xeval_velu(f_, p, p, row_at<EdwardsView>(f_, kernel.data()), 1, f_.temporaries<6>());
        });
    }

    void open_four(Linear height) const {
        std::array<Place, 2 * TwoIsogenyView<void>::elements> maps;
        std::ranges::generate(maps, [this] { return *f_.element(); });
        const auto codomain = f_.view<CurveView>();
        xisog4_anywhere(f_, row_at<TwoIsogenyView>(f_, maps.data()), codomain, stack_[height], stack_.curve(),
                        f_.temporaries<9>());
        f_.copy(stack_.curve().a24, codomain.a24);
        f_.copy(stack_.curve().c24, codomain.c24);
        push(height, [&](PointView<Place> p) {
            xeval_step(f_, p, p, {StepShape::two, 2}, maps.data(), f_.temporaries<step_temporaries>());
        });
    }

    void step_four(Linear height) const {
        const auto map = f_.view<FourIsogenyView>();
        kps4(f_, map, stack_[height]);
        xisog4(f_, stack_.curve(), map);
        push(height, [&](PointView<Place> p) { xeval4(f_, p, p, map, f_.temporaries<3>()); });
    }

    void end_with_two() const {
        const auto map = f_.view<TwoIsogenyView>();
        if (has(4)) {
            xisog2(f_, map, stack_.curve(), stack_[points_], f_.one());
        } else {
            const RootArithmetic f(f_);
            const auto [a, c] = f.temporaries<2>();
            to_ratio(f, {a, c}, stack_.curve());
            f.invert(c, c);
            f.mul(a, a, c);
            xisog2_anywhere(f, map, stack_.curve(), linear_, stack_[points_], a, f.temporaries<6>());
        }
        push(points_, [&](PointView<Place> p) { xeval2(f_, p, p, map, f_.temporaries<3>()); });
    }

    // By the degrees of the steps from `first` to before `end`.
    void multiply(std::size_t position, std::size_t first, std::size_t end) {
        for (std::size_t count = 0; first < end; first += count) {
            const std::uint32_t degree = degrees_[first];
            for (count = 1; first + count < end && degrees_[first + count] == degree;) ++count;
            if (degree % 2 == 0) stack_.double_times(position, count * degree / 2);
            if (degree == 3) triple_(position, count);
            if (degree <= 4) continue;
            if (!addition_chains_.contains(degree)) addition_chains_[degree] = find_addition_chain(degree);
            for (std::size_t i = 0; i < count; ++i)
                stack_.multiply_by_chain(position, addition_chains_[degree]);
        }
    }

    // As in Link, the first step for a prime checks the order of its kernel, which settles it for the others.
    void check_order(std::size_t top, std::size_t step) {
        stack_.copy(top + 1, top);
        if (degrees_[step] == 4) {
            stack_.double_times(top + 1, 1);
            stack_.copy(top + 2, top + 1);
            stack_.double_times(top + 2, 1);
            return check_order_(top + 1, top + 2);
        }
        multiply(top + 1, step, step + 1);
        check_order_(top, top + 1);
    }

    void walk() {
        std::set<std::uint32_t> opened;
        std::size_t top = points_;
        for (std::size_t step = 0; step < degrees_.size(); ++step, --top) {
            for (const auto [first, end] : descents_[step]) {
                stack_.copy(top + 1, top);
                multiply(++top, first, end);
            }
            const std::uint32_t degree = degrees_[step];
            const bool is_opening = opened.insert(degree == 4 ? 2 : degree).second;
            if (is_opening) check_order(top, step);
            if (degree == 3) step_three_(top);
            if (degree == 4) (is_opening ? open_four_ : step_four_)(top);
            if (degree > 4) stack_.step(top, degree);
        }
    }

    const ProgramArithmetic& f_;
    std::vector<std::uint32_t> degrees_;
    Descents descents_;
    std::size_t points_;
    PointStack stack_;
    ProgramMask has_right_order_;
    Place* linear_;
    std::map<std::uint32_t, std::uint64_t> addition_chains_;
    Tape::Routine check_order_, triple_, step_three_, open_four_, step_four_;
};

}  // namespace

void write_chain(const ProgramArithmetic& f, std::span<const isoforge_prime_power> degree,
                 std::size_t points) {
    std::vector<std::uint32_t> degrees = steps_of(degree);
    if (std::ranges::max(degrees) > ISOFORGE_MAX_VELU_DEGREE) throw Error(ISOFORGE_DEGREE_TOO_LARGE);
    ChainWriter(f, std::move(degrees), points).write();
}

}  // namespace isoforge::core
