#include "host/library/protocols/csidh/round_program.hpp"

#include "host/library/builder/point_stack.hpp"
#include "host/library/curve/group_law.hpp"
#include "host/library/field/boundary.hpp"

namespace isoforge::csidh {
namespace {

using core::Linear;
using core::Opcode;
using core::Place;
using core::PointStack;
using core::ProgramArithmetic;
using core::ProgramMask;
using core::Tape;
using Run = RoundStrategy::Run;

// Below this, Elligator's points might all miss a prime.
constexpr double bits_for_elligator = 48;

// Whether a^((p - 1) / 2) is -1.
ProgramMask is_non_square(const ProgramArithmetic& f, const Place* a) {
    Place* const symbol = f.element();
    f.pow_of_shifted_modulus(symbol, a, 1);
    f.add(symbol, symbol, f.one());
    return f.is_zero(symbol);
}

// By Z (X^3 + A X^2 Z + X Z^2).
ProgramMask lies_on_twist(const ProgramArithmetic& f, core::PointView<const Place> p, const Place* a) {
    const auto [sum, xz, term] = f.temporaries<3>();
    f.mul(xz, p.x, p.z);
    f.mul(sum, a, xz);
    for (const Place* const coordinate : {p.x, p.z}) {
        f.sqr(term, coordinate);
        f.add(sum, sum, term);
    }
    f.mul(sum, sum, xz);
    return is_non_square(f, sum);
}

// Multiplies a point by a factor of p + 1, all of it or all but one copy. An addition chain turns a point of
// tiny order into (0 : 0), as no secret has a say in. That looks like infinity, so it only makes a step fail.
void clear_copies(const PointStack& stack, const Parameters& parameters, std::size_t position,
                  std::size_t factor, bool keeps_one = false) {
    const std::uint32_t copies = parameters.factors()[factor].exponent - (keeps_one ? 1 : 0);
    if (factor == 0) return stack.double_times(position, copies);
    for (std::uint32_t copy = 0; copy < copies; ++copy)
        stack.multiply_by_chain(position, parameters.factor_chain(factor));
}

class RoundWriter {
public:
    RoundWriter(const ProgramArithmetic& f, const Parameters& parameters, std::span<const std::size_t> steps,
                const RoundStrategy& strategy, Run run)
        : f_(f),
          parameters_(parameters),
          steps_(steps),
          strategy_(strategy),
          a_(f.input()),
          // Rounded up, so that rounds share their code.
          stack_(f, a_, (height_of(run) + 15) / 16 * 16) {
        const ProgramMask has_both_sides = sample_pair();
        const std::size_t count = parameters.primes().size();
        const core::ProgramScalar is_real{f.builder(), count};
        const core::ProgramScalar is_on_twist{f.builder(), count};
        const std::size_t found = f.builder().output_flags(count);
        choose_ = stack_.tape().define([&](Linear to, Linear pair, Linear prime) {
            select(f_, stack_[to], stack_[pair + 1], stack_[pair], is_on_twist.bit(prime));
        });
        try_step_ = stack_.tape().define([&](Linear height, Linear prime) {
            const ProgramMask has_kernel = has_both_sides & ~f_.is_zero(stack_[height].z);
            f_.builder().emit(Opcode::set_bit, {Place::number, prime + found}, has_kernel.place());
            stack_.takes_steps().assign(has_kernel & is_real.bit(prime));
        });

        place(0, 0, run);
        for (std::size_t k = 0; k < points_of(run); ++k) clear_all_but(k, run);
        descend(run, 0);
        stack_.tape().write();
        const auto [a, c] = f.temporaries<2>();
        to_ratio(f, {a, c}, stack_.curve());
        f.builder().output_quotient(*a, *c);
    }

private:
    // A single step needs only the point of its own side.
    static std::size_t points_of(Run run) { return std::min<std::size_t>(run.size(), 2); }

    [[nodiscard]] std::size_t height_of(Run run) const {
        if (run.size() == 1) return 2;
        const auto [earlier, later] = strategy_.split(run);
        return std::max(height_of(later), 2 + height_of(earlier));
    }

    // Puts a point of the curve at 0 and one of the twist at 1, and returns whether that worked. Elligator's
    // A / (u^2 - 1) and -A u^2 / (u^2 - 1), or u and -u if A is zero, always lie on different sides.
    ProgramMask sample_pair() {
        const Place* const u = f_.input();
        const Place* const v = f_.input();
        const auto [first, second] = std::pair(stack_[0], stack_[1]);
        core::copy(f_, first, {u, f_.one()});
        core::copy(f_, second, {v, f_.one()});
        const bool uses_elligator = parameters_.bits() >= bits_for_elligator;
        if (uses_elligator) {
            const ProgramMask is_zero = f_.is_zero(a_);
            const auto [square, t] = f_.temporaries<2>();
            f_.sqr(square, u);
            f_.sub(t, square, f_.one());
            select(f_, first, first, {a_, t}, is_zero);
            f_.mul(t, a_, square);
            f_.select(t, u, t, is_zero);
            f_.negate(second.x, t);
            f_.copy(second.z, first.z);
        }
        const ProgramMask is_exchanged = lies_on_twist(f_, first, a_);
        const ProgramMask has_both_sides =
            uses_elligator ? f_.always() : is_exchanged ^ lies_on_twist(f_, second, a_);
        swap_if(f_, first, second, is_exchanged);
        return has_both_sides;
    }

    // Puts what a run needs of a pair on the stack.
    void place(std::size_t to, std::size_t pair, Run run) const {
        if (run.size() == 1) return choose_(to, pair, steps_[run.first]);
        for (std::size_t side = 0; side < 2 && to != pair; ++side) stack_.copy(to + side, pair + side);
    }

    // The small primes go last, since their short chains lose the fewest points.
    void clear_all_but(std::size_t position, Run run) const {
        clear_copies(stack_, parameters_, position, 0);
        const std::span own = steps_.subspan(run.first, run.size());
        for (std::size_t factor = parameters_.factors().size(); factor-- > 1;) {
            const auto is_this = [&](std::size_t i) {
                return parameters_.primes()[i] == parameters_.factors()[factor].prime;
            };
            clear_copies(stack_, parameters_, position, factor, std::ranges::any_of(own, is_this));
        }
    }

    void clear(std::size_t height, Run kept, Run cleared) const {
        for (std::size_t k = 0; k < points_of(kept); ++k) {
            for (std::size_t step = cleared.end; step-- > cleared.first;) {
                stack_.multiply_by_chain(height + k, parameters_.chain(steps_[step]));
            }
        }
    }

    // As in the walk for one key: the run's points are the top of the stack, and have only its primes in
    // their orders.
    void descend(Run run, std::size_t height) const {
        if (run.size() == 1) {
            try_step_(height, steps_[run.first]);
            return stack_.step(height, parameters_.primes()[steps_[run.first]]);
        }
        const auto [earlier, later] = strategy_.split(run);
        const std::size_t above = height + points_of(later);
        place(height + 2, height, earlier);
        place(height, height, later);
        for (std::size_t k = 0; k < points_of(earlier) && above < height + 2; ++k)
            stack_.copy(above + k, height + 2 + k);
        clear(above, earlier, later);
        clear(height, later, earlier);
        descend(earlier, above);
        descend(later, height);
    }

    const ProgramArithmetic& f_;
    const Parameters& parameters_;
    std::span<const std::size_t> steps_;
    const RoundStrategy& strategy_;
    const Place* a_;
    PointStack stack_;
    Tape::Routine choose_, try_step_;
};

// The order of the point at `height` has only the factors [first, end), if the curve is supersingular.
void split_order(const PointStack& stack, const Parameters& parameters, const Tape::Routine& record,
                 std::size_t height, std::size_t first, std::size_t end) {
    stack.copy(height + 1, height);
    if (end - first == 1) {
        clear_copies(stack, parameters, height + 1, first);
        return record(height, first);
    }
    const std::size_t middle = (first + end) / 2;
    for (std::size_t factor = first; factor < end; ++factor) {
        clear_copies(stack, parameters, factor < middle ? height + 1 : height, factor);
    }
    split_order(stack, parameters, record, height + 1, middle, end);
    split_order(stack, parameters, record, height, first, middle);
}

}  // namespace

OwnedProgram round_program(const Parameters& parameters, std::span<const std::size_t> steps,
                           const RoundStrategy& strategy, Run run) {
    auto program = std::make_unique<core::ProgramHandle>(core::unwrap(parameters.field()));
    const RoundWriter written(program->f, parameters, steps, strategy, run);
    program->finish();
    return program;
}

OwnedProgram order_program(const Parameters& parameters, std::size_t first) {
    auto program = std::make_unique<core::ProgramHandle>(core::unwrap(parameters.field()));
    const ProgramArithmetic& f = program->f;
    const std::size_t count = parameters.factors().size();
    Place* const a = f.input();
    PointStack stack(f, a, 2 + std::bit_width(count));
    core::copy(f, stack[0], {f.input(), f.one()});

    const std::size_t flags = f.builder().output_flags(count + 1);
    const auto set_flag = [&](Linear bit, ProgramMask mask) {
        f.builder().emit(Opcode::set_bit, {Place::number, bit + flags}, mask.place());
    };
    f.sqr(a, a);
    f.sub(a, a, f.small(4));
    set_flag(count, is_non_square(f, a));
    const Tape::Routine record = stack.tape().define([&](Linear height, Linear factor) {
        const ProgramMask is_finite = ~f.is_zero(stack[height].z);
        set_flag(factor, is_finite & stack.is_true_infinity(height + 1));
    });
    for (std::size_t factor = 0; factor < first; ++factor) clear_copies(stack, parameters, 0, factor);
    split_order(stack, parameters, record, 0, first, count);
    stack.tape().write();
    program->finish();
    return program;
}

}  // namespace isoforge::csidh
