// The Montgomery kernels of one prime. MontgomeryConstants gives the ranges that they take and return. Bounds
// in this file are in multiples of p.
#include <utility>

#include "host/library/field/generator.hpp"
#include "host/library/field/x86_64/numbers.hpp"
#include "host/library/field/x86_64/products.hpp"
#include "host/library/field/x86_64/tuning.hpp"

namespace isoforge::core {
namespace x86_64 {
namespace {

struct Bounded {
    Number words;
    Limb bound;
};

struct Term {
    Bounded x, y;
};

// How a long reduction is cut into steps. Each different width is a routine of n * width products, and those
// are most of what a long field generates, so the widths are chosen for the least code. A remainder of one or
// two words would be a slow step, and goes into its neighbour unless n is long enough to hide it.
std::vector<std::size_t> step_widths(std::size_t n) {
    std::size_t best = tuning::max_step_limbs;
    for (std::size_t width = best; width >= tuning::min_step_limbs; --width) {
        if (width + n % width < best + n % best) best = width;
    }
    std::vector<std::size_t> widths(n / best, best);
    if (n % best > 2 || n > 8 * best) widths.push_back(0);
    widths.back() += n % best;
    std::erase(widths, 0);
    return widths;
}

class MontgomeryWriter {
public:
    explicit MontgomeryWriter(const MontgomeryConstants& c, InstructionListing* listing = nullptr)
        : c_(c),
          n_(c.n),
          p_(constants(c.plan.modulus)),
          bound_(constants(c.bound)),
          element_bound_(c.plan.is_subtractionless() ? 2 : 1),
          headroom_(
              static_cast<Limb>((DoubleLimb{1} << limb_bits) / (DoubleLimb{c.plan.modulus.back()} + 1))),
          multiplier_(constants(c.plan.multiplier)),
          assembler_(listing) {
        multiplier_.insert(multiplier_.begin(), c.plan.shift, zero);
    }

    GeneratedKernels generate(bool with_extension) {
        GeneratedKernels generated;
        add_product_kernels(generated.own);
        if (n_ <= tuning::linear_kernel_limbs) {
            add_linear_kernels(generated.own, 1);
            add_accumulating_kernels(generated.own);
        }
        if (with_extension && is_short()) add_linear_kernels(generated.extension, 2);
        if (with_extension && is_short() && c_.plan.spare_bits > 0)
            add_extension_kernels(generated.extension);
        generated.pages = assembler_.seal();
        return generated;
    }

private:
    [[nodiscard]] bool is_short() const { return n_ <= tuning::inline_limbs; }
    [[nodiscard]] bool shares_code() const { return n_ >= tuning::fp2_sharing_limbs; }
    // Rows over the words of q are then the longer ones.
    [[nodiscard]] bool has_short_multiplier() const {
        return 2 * c_.plan.multiplier.size() <= c_.plan.shift + 1;
    }

    // The words that hold a number below that bound.
    [[nodiscard]] std::size_t size_for(Limb bound) const { return bound <= headroom_ ? n_ : n_ + 1; }

    // An argument, or the imaginary part of one.
    [[nodiscard]] Number element(std::uint32_t argument, std::size_t part = 0) const {
        return slice(Routine::behind_argument(argument, 2 * n_), part * n_, n_);
    }
    [[nodiscard]] Bounded operand(std::uint32_t argument, std::size_t part = 0) const {
        return {element(argument, part), element_bound_};
    }
    [[nodiscard]] Number wide(std::uint32_t argument) const {
        return Routine::behind_argument(argument, 2 * n_ + 1);
    }

    // Row `at` of the plan, over the lowest `width` words of the multiplier.
    void add_reducing_row(Routine& routine, Number& sum, std::size_t at, std::size_t width) const {
        const std::size_t shift = c_.plan.shift;
        if (shift == 0) {
            add_clearing_row(routine, sum, at + width + 1, at, c_.plan.inverse, slice(multiplier_, 0, width));
        } else if (shift < width) {
            add_row(routine, sum, at + width + 1, at + shift, Word(sum[at]),
                    slice(multiplier_, shift, width - shift));
        }
    }

    // (t + q p) / 2^(64 width) for the q that makes it exact, from n words to n words. Rows over the low
    // words of the multiplier find q, or none are needed if the radix is that large. Each further word then
    // makes a row over q, so that the sum in flight stays `width` words long.
    Number reduce_by(Routine& routine, const Number& t, std::size_t width, const Number& into = {}) const {
        Number sum = slice(t, 0, width);
        Number q(width);
        for (std::size_t i = 0; i < width; ++i) {
            q[i] = sum[i];
            add_reducing_row(routine, sum, i, width);
            if (width == n_) continue;
            if (!c_.plan.is_large_radix()) q[i] = routine.emit(Op::load, multiplier);
            if (q[i].kind == Word::Kind::memory && !into.empty()) q[i] = routine.emit(Op::load, q[i]);
        }
        for (std::size_t j = width; j < n_; ++j) {
            add_row(routine, sum, j + width + 1, j, multiplier_[j], q, t[j]);
            if (!into.empty()) sum[j] = routine.store({into[j - width]}, {sum[j]}).front();
        }
        return add(routine, slice(sum, width, n_), {}, n_, into);
    }

    Callee reducing_step(std::size_t width) {
        if (!steps_.contains(width)) {
            steps_[width] = assembler_.add_callee(
                [&](Routine& routine) { reduce_by(routine, element(1), width, element(0)); });
        }
        return steps_.at(width);
    }

    // w / R mod p, in `size` words. Only the low half decides the multiple of p, so no carry travels far.
    Number divide_by_radix(Routine& routine, const Number& w, std::size_t size) {
        Number low = slice(w, 0, n_);
        if (!is_short()) {
            const Number buffer = routine.reserve_stack(n_);
            for (const std::size_t width : step_widths(n_)) {
                routine.call(reducing_step(width), {buffer, std::exchange(low, buffer)});
            }
        } else if (has_short_multiplier()) {
            for (const std::size_t width : c_.plan.steps) low = reduce_by(routine, low, width);
        } else {
            low = reduce_by(routine, low, n_);
        }
        return add(routine, low, slice(w, n_, n_ + 1), size);
    }

    // The bound on w / R mod p, where w is below `weight` * p^2.
    [[nodiscard]] Limb bound_after(Limb weight) const { return 2 + (weight - 1) / headroom_; }

    // To an element, from below twice its bound.
    Number finish(Routine& routine, const Bounded& t, const Number& into = {}) const {
        if (t.bound > element_bound_) return subtract_if_needed(routine, t.words, bound_, into);
        return add(routine, t.words, {}, n_, into);
    }

    void reduce(Routine& routine, const Number& w, Limb bound, const Number& into) {
        finish(routine, {divide_by_radix(routine, w, size_for(bound)), bound}, into);
    }

    void call_reduce(Routine& routine, const Number& w, Limb weight, const Number& into) {
        const Limb bound = bound_after(weight);
        if (!reductions_.contains(bound)) {
            reductions_[bound] = assembler_.add_callee(
                [&](Routine& callee) { reduce(callee, slice(wide(1), 0, 2 * n_), bound, element(0)); });
        }
        routine.call(reductions_.at(bound), {into, w});
    }

    // The sum of the x * y / R, as an element. Each row of the reduction follows the rows that it needs, so
    // the double-width product never exists. The bounds of the y, plus one, must be within the headroom.
    Number interleave(Routine& routine, std::initializer_list<Term> terms, const Number& into = {}) const {
        Number sum;
        for (std::size_t i = 0; i < n_; ++i) {
            for (const auto& [x, y] : terms) add_row(routine, sum, i + n_ + 1, i, x.words[i], y.words);
            add_reducing_row(routine, sum, i, n_);
        }
        Limb weight = 0;
        for (const auto& [x, y] : terms) weight += x.bound * y.bound;
        return finish(routine, {slice(sum, n_, n_), bound_after(weight)}, into);
    }

    void product(Routine& routine, const Bounded& x, const Bounded& y, const Number& into) {
        const Limb weight = x.bound * y.bound;
        if (!is_short()) {
            call_reduce(routine, products_.call_multiply(routine, x.words, y.words), weight, into);
        } else if (y.bound < headroom_) {
            interleave(routine, {{x, y}}, into);
        } else {
            reduce(routine, products_.multiply(routine, x.words, y.words), bound_after(weight), into);
        }
    }

    // From n + 1 words below 2^48 p to an element.
    void reduce_by_estimate(Routine& routine, Number t, const Number& into) const {
        const Word quotient = estimate_quotient(routine, c_.estimate, t);
        add_row(routine, t, size_for(2), 0, quotient, constants(c_.negated));
        finish(routine, {t, 2}, into);
    }

    void add_linear_kernels(Kernels& kernels, std::size_t parts) {
        const std::size_t sum_size = size_for(2 * element_bound_);
        const auto add_partwise = [&](auto& kernel, auto body) {
            assembler_.add_kernel(kernel, [&](Routine& routine) {
                for (std::size_t part = 0; part < parts; ++part) body(routine, part);
            });
        };
        add_partwise(kernels.add, [&](Routine& routine, std::size_t part) {
            subtract_if_needed(routine, add(routine, element(1, part), element(2, part), sum_size), bound_,
                               element(0, part));
        });
        add_partwise(kernels.sub, [&](Routine& routine, std::size_t part) {
            subtract_modulo(routine, element(1, part), element(2, part), bound_, 0, element(0, part));
        });
        if (!is_short()) return;
        add_partwise(kernels.add_sub, [&](Routine& routine, std::size_t part) {
            const Number total = add(routine, element(2, part), element(3, part), sum_size);
            subtract_modulo(routine, element(2, part), element(3, part), bound_, 0, element(1, part));
            subtract_if_needed(routine, total, bound_, element(0, part));
        });
    }

    void add_product_kernels(Kernels& kernels) {
        assembler_.add_kernel(
            kernels.mul, [&](Routine& routine) { product(routine, operand(1), operand(2), element(0)); });
        assembler_.add_kernel(kernels.sqr, [&](Routine& routine) {
            const Limb weight = element_bound_ * element_bound_;
            if (is_short())
                return reduce(routine, products_.square(routine, element(1)), bound_after(weight),
                              element(0));
            call_reduce(routine, products_.call_square(routine, element(1)), weight, element(0));
        });
        const Number w = slice(wide(0), 0, 2 * n_);
        assembler_.add_kernel(kernels.mul_wide, [&](Routine& routine) {
            routine.store(wide(0), is_short() ? products_.multiply(routine, element(1), element(2), w)
                                              : products_.call_multiply(routine, element(1), element(2), w));
        });
        assembler_.add_kernel(kernels.sqr_wide, [&](Routine& routine) {
            routine.store(wide(0), is_short() ? products_.square(routine, element(1), w)
                                              : products_.call_square(routine, element(1), w));
        });
        assembler_.add_kernel(kernels.reduce, [&](Routine& routine) {
            const Number t = divide_by_radix(routine, wide(1), n_ + 1);
            reduce_by_estimate(routine, add(routine, t, constants(c_.bias), n_ + 1), element(0));
        });
    }

    void add_accumulating_kernels(Kernels& kernels) {
        const std::size_t size = 2 * n_ + 1;
        assembler_.add_kernel(kernels.mul_small, [&](Routine& routine) {
            reduce_by_estimate(routine, multiply(routine, {Routine::argument(2)}, element(1), n_ + 1),
                               element(0));
        });
        assembler_.add_kernel(kernels.mul_add_wide, [&](Routine& routine) {
            if (!is_short()) {
                add(routine, wide(0), products_.call_multiply(routine, element(1), element(2)), size,
                    wide(0));
                return;
            }
            const Number low = element(0);  // which the rows take in for nothing
            const Number high = slice(wide(0), n_, n_ + 1);
            add(routine, slice(multiply(routine, element(1), element(2), 2 * n_, low, low), n_, n_), high,
                n_ + 1, high);
        });
        assembler_.add_kernel(kernels.add_wide,
                              [&](Routine& routine) { add(routine, wide(1), wide(2), size, wide(0)); });
        assembler_.add_kernel(kernels.sub_wide,
                              [&](Routine& routine) { subtract(routine, wide(1), wide(2), size, wide(0)); });
    }

    // With a spare bit, the sum of two elements needs no reduction before a product.
    Bounded loose_sum(Routine& routine, const Number& a, const Number& b) const {
        return {add(routine, a, b, n_, shares_code() ? routine.reserve_stack(n_) : Number()),
                2 * element_bound_};
    }

    // Two sums of two products, with the reduction interleaved.
    void multiply_by_sums(Routine& routine) const {
        const Bounded negated{subtract(routine, bound_, element(2, 1), n_), element_bound_};
        const Number real = interleave(routine, {{operand(1), operand(2)}, {operand(1, 1), negated}});
        interleave(routine, {{operand(1), operand(2, 1)}, {operand(1, 1), operand(2)}}, element(0, 1));
        routine.store(element(0), real);
    }

    // Three double-width products and two reductions. A negative real part gains p * R.
    void multiply_by_karatsuba(Routine& routine) {
        const auto times = [&](const Number& x, const Number& y) {
            return shares_code() ? products_.call_multiply(routine, x, y) : products_.multiply(routine, x, y);
        };
        const Number a_sum = loose_sum(routine, element(1), element(1, 1)).words;
        const Number b_sum = loose_sum(routine, element(2), element(2, 1)).words;
        const Number reals = times(element(1), element(2));
        const Number imaginaries = times(element(1, 1), element(2, 1));
        const Number both = add(routine, reals, imaginaries, 2 * n_);
        const Number real =
            subtract_modulo(routine, reals, imaginaries, p_, n_, routine.reserve_stack(2 * n_));
        const Number cross =
            subtract(routine, times(a_sum, b_sum), both, 2 * n_, routine.reserve_stack(2 * n_));
        call_reduce(routine, real, headroom_, element(0));
        call_reduce(routine, cross, 2 * element_bound_ * element_bound_, element(0, 1));
    }

    // (a0 + a1)(a0 - a1) + 2 a0 a1 i. The difference too stays loose if one subtraction can still finish.
    void square_by_two_products(Routine& routine) {
        const Number a0 = element(1);
        const Number a1 = element(1, 1);
        const bool is_loose = bound_after(4 * element_bound_ * element_bound_) <= 2 * element_bound_;
        const Bounded total = loose_sum(routine, a0, a1);
        const Bounded difference = is_loose
                                       ? loose_sum(routine, subtract(routine, a0, a1, n_), bound_)
                                       : Bounded{subtract_modulo(routine, a0, a1, bound_), element_bound_};
        const Bounded twice = loose_sum(routine, a0, a0);
        if (!shares_code()) {
            product(routine, twice, operand(1, 1), element(0, 1));
            product(routine, total, difference, element(0));
            return;
        }
        const Callee shared = assembler_.add_callee([&](Routine& callee) {
            product(callee, {element(1), total.bound}, {element(2), difference.bound}, element(0));
        });
        routine.call(shared, {element(0, 1), twice.words, a1});
        routine.call(shared, {element(0), total.words, difference.words});
    }

    void add_extension_kernels(Kernels& kernels) {
        assembler_.add_kernel(kernels.mul, [&](Routine& routine) {
            const bool by_sums = n_ < tuning::fp2_karatsuba_limbs && 2 * element_bound_ < headroom_;
            by_sums ? multiply_by_sums(routine) : multiply_by_karatsuba(routine);
        });
        assembler_.add_kernel(kernels.sqr, [&](Routine& routine) { square_by_two_products(routine); });
    }

    const MontgomeryConstants& c_;
    std::size_t n_;
    Number p_;
    Number bound_;
    Limb element_bound_;
    Limb headroom_;      // R / p, rounded down
    Number multiplier_;  // of the plan, with its low zero words
    Assembler assembler_;
    ProductRoutines products_{assembler_};
    std::map<std::size_t, Callee> steps_;  // by width
    std::map<Limb, Callee> reductions_;    // by bound
};

}  // namespace
}  // namespace x86_64

GeneratedKernels generate_kernels(const MontgomeryConstants& constants, bool with_extension) {
    return x86_64::MontgomeryWriter(constants).generate(with_extension);
}

GeneratedKernels generate_listed_kernels(const MontgomeryConstants& constants, InstructionListing& listing) {
    return x86_64::MontgomeryWriter(constants, &listing).generate(true);
}

}  // namespace isoforge::core
