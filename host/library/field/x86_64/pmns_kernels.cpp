// The PMNS kernels of one basis. PmnsConstants gives the ranges that they take and return.
#include <map>

#include "host/library/field/generator.hpp"
#include "host/library/field/x86_64/assembler.hpp"
#include "host/library/field/x86_64/numbers.hpp"

namespace isoforge::core {
namespace x86_64 {
namespace {

using Polynomial = std::vector<Number>;

Polynomial split(const Number& words, std::size_t size) {
    Polynomial coefficients;
    for (std::size_t at = 0; at < words.size(); at += size) coefficients.push_back(slice(words, at, size));
    return coefficients;
}

class PmnsWriter {
public:
    explicit PmnsWriter(const PmnsConstants& c) : c_(c), n_(c.n), l_(c.l) {}

    GeneratedKernels generate(bool with_extension) {
        GeneratedKernels generated;
        add_linear_kernels(generated.own);
        add_wide_kernels(generated.own);
        if (c_.bounds.is_closed) {
            add_closed_product(generated.own.mul, 2);
            add_closed_product(generated.own.sqr, 1);
        }
        if (with_extension && c_.k == 1) add_extension_kernels(generated.extension);
        generated.pages = assembler_.seal();
        return generated;
    }

private:
    [[nodiscard]] Polynomial element(std::uint32_t argument) const {
        return split(Routine::behind_argument(argument, n_ * l_), l_);
    }
    [[nodiscard]] Polynomial wide(std::uint32_t argument) const {
        return split(Routine::behind_argument(argument, n_ * (2 * l_ + 1)), 2 * l_ + 1);
    }

    // The polynomial whose coefficient i is coefficient(i).
    template <class Coefficient>
    Polynomial each(Coefficient coefficient) const {
        Polynomial result(n_);
        for (std::size_t i = 0; i < n_; ++i) result[i] = coefficient(i);
        return result;
    }

    // Algorithm 2, after adding a representation of zero if one is given. Stores the result behind argument
    // 0.
    void reduce_coefficients(Routine& routine, Polynomial u, std::span<const Limb> zero_limbs = {}) const {
        Number quotients(n_);
        for (std::size_t i = 0; i < n_; ++i) {
            u[i] = add(routine, u[i], slice(constants(zero_limbs), i * (l_ + 1), l_ + 1), u[i].size());
            quotients[i] = estimate_quotient(routine, c_.estimate, u[i], c_.is_g_negative() ? 1 : 0);
        }
        for (std::size_t i = 0; i < n_; ++i) {
            const Word& below = quotients[(i + n_ - c_.k) % n_];
            const Word moved = i < c_.k ? routine.emit(Op::imul, below, constant(c_.e)) : below;
            add_row(routine, u[i], l_, 0, quotients[i], constants(c_.negated_g),
                    c_.is_g_negative() ? zero : moved);
            subtract(routine, u[i], {c_.is_g_negative() ? moved : zero}, l_, element(0)[i]);
        }
    }

    // Algorithm 3: C / 2^w, on coefficients of 2l words or of 2l + 1.
    Polynomial divide_by_radix(Routine& routine, const Polynomial& c) const {
        const std::size_t size = c.front().size();
        const auto plus_multiple = [&](const Number& coefficient, const Number& q,
                                       const std::vector<Limb>& factor) {
            if (c_.is_g_negative())
                return subtract(routine, coefficient, multiply(routine, q, constants(factor), 2 * l_), size);
            Number high = coefficient;
            std::fill_n(high.begin(), l_, zero);
            return add(routine, multiply(routine, q, constants(factor), 2 * l_, slice(coefficient, 0, l_)),
                       high, size);
        };

        Polynomial q(n_);
        Polynomial r(n_);
        for (std::size_t i = n_ - c_.k; i < n_; ++i) {
            q[i] = slice(c[i], 0, l_);
            for (std::size_t j = 1; j <= c_.inverse_terms.size(); ++j) {
                q[i] = multiply(routine, constants(c_.inverse_terms[j - 1]),
                                slice(c[i + j * c_.k - n_], 0, l_), l_, q[i]);
            }
        }
        for (std::size_t i = n_ - c_.k; i-- > 0;) {
            const Number t = plus_multiple(c[i], q[i + c_.k], c_.g);
            q[i] = slice(t, 0, l_);
            r[i] = slice(t, l_, size - l_);
        }
        for (std::size_t i = n_ - c_.k; i < n_; ++i) {
            r[i] = slice(plus_multiple(c[i], q[i + c_.k - n_], c_.g_over_e), l_, size - l_);
        }
        return r;
    }

    // The product of arguments 1 and `other` modulo X^n - e. Each coefficient is one sum of products, whose
    // second factors were scaled beforehand: by e where the term wraps around, and by 2 where a square has it
    // twice.
    Polynomial product(Routine& routine, std::uint32_t other, const Polynomial& into = {}) const {
        const Polynomial a = element(1);
        const Polynomial b = element(other);
        const bool is_square = other == 1;
        // The scaled factors of a coefficient must sum to less than the width holds, even if b is a sum of
        // two.
        const std::size_t sum_bits = c_.bounds.rho_bits + std::bit_width(1 + (n_ - 1) * c_.e) + 1;
        const std::size_t width = sum_bits <= l_ * limb_bits ? l_ : l_ + 1;
        std::map<std::pair<std::size_t, Limb>, Number> multiples;
        const auto multiple = [&](std::size_t j, Limb factor) {
            Number& known = multiples[{j, factor}];
            if (known.empty())
                known = factor == 1 ? b[j] : multiply(routine, {constant(factor)}, b[j], width);
            return known;
        };
        return each([&](std::size_t k) {
            Number sum;
            for (std::size_t limb = 0; limb < l_; ++limb) {
                for (std::size_t i = 0; i < n_; ++i) {
                    const std::size_t j = (k + n_ - i) % n_;
                    if (is_square && j < i) continue;
                    const Limb factor = (i > k ? c_.e : 1) * (is_square && j != i ? 2 : 1);
                    add_row(routine, sum, limb + width + 1, limb, a[i][limb], multiple(j, factor));
                }
            }
            return into.empty() ? sum : routine.store(into[k], sum);
        });
    }

    // Adds or subtracts two polynomials in memory, narrow or wide, and reduces nothing.
    Number on_coefficients(Routine& routine, decltype(&add) operation, const Number& x, const Number& y,
                           const Number& into) const {
        const std::size_t size = into.size() / n_;
        for (std::size_t at = 0; at < into.size(); at += size) {
            operation(routine, slice(x, at, size), slice(y, at, size), size, slice(into, at, size));
        }
        return into;
    }

    void write_sub(Routine& routine) const {
        const auto difference = [&](std::size_t i) {
            return subtract(routine, element(1)[i], element(2)[i], l_);
        };
        reduce_coefficients(routine, each(difference), c_.small_zero);
    }

    void write_reduce(Routine& routine) const {
        reduce_coefficients(routine, divide_by_radix(routine, wide(1)), c_.large_zero);
    }

    template <class Kernel>
    void add_closed_product(Kernel& kernel, std::uint32_t other) {
        assembler_.add_kernel(kernel, [&](Routine& routine) {
            const Polynomial r = divide_by_radix(routine, product(routine, other));
            each([&](std::size_t i) { return routine.store(element(0)[i], r[i]); });
        });
    }

    void add_linear_kernels(Kernels& kernels) {
        const Polynomial a = element(1);
        const Polynomial b = element(2);
        const std::span<const Limb> lift = c_.is_g_negative() ? c_.small_zero : std::span<const Limb>();
        assembler_.add_kernel(kernels.add, [&](Routine& routine) {
            reduce_coefficients(routine, each([&](std::size_t i) { return add(routine, a[i], b[i], l_); }),
                                lift);
        });
        assembler_.add_kernel(kernels.sub, [&](Routine& routine) { write_sub(routine); });
        assembler_.add_kernel(kernels.mul_small, [&](Routine& routine) {
            const auto scaled = [&](std::size_t i) {
                return multiply(routine, {Routine::argument(2)}, a[i], l_ + 1);
            };
            reduce_coefficients(routine, each(scaled), lift);
        });
    }

    void add_wide_kernels(Kernels& kernels) {
        assembler_.add_kernel(kernels.mul_wide, [&](Routine& routine) { product(routine, 2, wide(0)); });
        assembler_.add_kernel(kernels.sqr_wide, [&](Routine& routine) { product(routine, 1, wide(0)); });
        const auto words = [&](std::uint32_t argument) {
            return Routine::behind_argument(argument, n_ * (2 * l_ + 1));
        };
        assembler_.add_kernel(kernels.add_wide, [&](Routine& routine) {
            on_coefficients(routine, add, words(1), words(2), words(0));
        });
        assembler_.add_kernel(kernels.sub_wide, [&](Routine& routine) {
            on_coefficients(routine, subtract, words(1), words(2), words(0));
        });
        assembler_.add_kernel(kernels.reduce, [&](Routine& routine) { write_reduce(routine); });
    }

    // Karatsuba's product and the square of two products, on sums that skip Algorithm 2.
    void add_extension_kernels(Kernels& kernels) {
        const Callee sub = assembler_.add_callee([&](Routine& routine) { write_sub(routine); });
        const Callee mul_wide =
            assembler_.add_callee([&](Routine& routine) { product(routine, 2, wide(0)); });
        const Callee reduce = assembler_.add_callee([&](Routine& routine) { write_reduce(routine); });
        const std::size_t size = n_ * l_;
        const auto part = [&](std::uint32_t argument, std::size_t index) {
            return slice(Routine::behind_argument(argument, 2 * size), index * size, size);
        };

        const auto sum = [&](Routine& routine, const Number& x, const Number& y) {
            return on_coefficients(routine, add, x, y, routine.reserve_stack(size));
        };
        const auto times = [&](Routine& routine, const Number& x, const Number& y) {
            Number w = routine.reserve_stack(n_ * (2 * l_ + 1));
            routine.call(mul_wide, {w, x, y});
            return w;
        };

        assembler_.add_kernel(kernels.mul, [&](Routine& routine) {
            const Number a_sum = sum(routine, part(1, 0), part(1, 1));
            const Number b_sum = sum(routine, part(2, 0), part(2, 1));
            const Number reals = times(routine, part(1, 0), part(2, 0));
            const Number imaginaries = times(routine, part(1, 1), part(2, 1));
            const Number cross = times(routine, a_sum, b_sum);
            for (const Number& outer : {reals, imaginaries})
                on_coefficients(routine, subtract, cross, outer, cross);
            routine.call(reduce, {part(0, 0), on_coefficients(routine, subtract, reals, imaginaries, reals)});
            routine.call(reduce, {part(0, 1), cross});
        });
        assembler_.add_kernel(kernels.sqr, [&](Routine& routine) {
            const Number difference = routine.reserve_stack(size);
            routine.call(sub, {difference, part(1, 0), part(1, 1)});
            const Number imaginary = times(routine, sum(routine, part(1, 0), part(1, 0)), part(1, 1));
            const Number real = times(routine, sum(routine, part(1, 0), part(1, 1)), difference);
            routine.call(reduce, {part(0, 1), imaginary});
            routine.call(reduce, {part(0, 0), real});
        });
    }

    const PmnsConstants& c_;
    std::size_t n_;
    std::size_t l_;
    Assembler assembler_;
};

}  // namespace
}  // namespace x86_64

GeneratedKernels generate_kernels(const PmnsConstants& constants, bool with_extension) {
    return x86_64::PmnsWriter(constants).generate(with_extension);
}

}  // namespace isoforge::core
