#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// Coefficients, from the constant up. The last is not zero, unless it is the only one.
using RationalPolynomial = std::vector<mpq_class>;

// Both ends are included. Where bounds are optional, none means that any value is possible.
struct Bounds {
    mpq_class least, most;
};

// What is known of one call of smooth(), by its position among them: that it gives no more than this.
struct SmoothCap {
    std::size_t call;
    Integer most;
};

// An exact expression, as papers, Python, Sage, Magma and LaTeX write it; docs/primes.md has the syntax. Its
// parts may be fractions. Throws InputError, which gives both readings of an ambiguous spelling.
class Expression {
public:
    static constexpr std::size_t max_length = 100'000;  // bytes of text
    static constexpr unsigned max_depth = 100;          // of brackets, signs and exponents
    static constexpr unsigned max_bits = 65'536;        // of every intermediate value
    static constexpr unsigned max_variables = 64;
    static constexpr unsigned max_degree = 64;  // of polynomial_at()

    enum class Opcode {
        number,
        variable,
        add,  // this and the following take two values from the stack
        subtract,
        multiply,
        divide,
        floor_divide,
        power,
        shift,
        primes_between,  // their product, both ends included
        function         // a function of one argument ignores the second value
    };
    struct PostfixEntry {
        Opcode opcode;
        std::size_t operand = 0;  // an index into numbers_, variables_ or named_functions()
    };

    explicit Expression(std::string_view text);

    // In order of first appearance.
    const std::vector<std::string>& variables() const { return variables_; }

    // The same function of `names`, which hold all its variables. What is constant is computed here, once.
    Expression over(std::span<const std::string> names) const;
    bool uses(std::size_t variable) const;
    // From now on a fractional power of a number that is not negative has a value, as real_power() gives it.
    void allow_roots() { allows_roots_ = true; }

    // The two arguments of each call of that function, in the order of evaluation.
    std::vector<std::array<Expression, 2>> calls_of(std::string_view function) const;

    // These take one value a variable. A power that would be too large is refused before it is computed.
    mpq_class fraction(std::span<const Integer> values = {}) const;
    Integer evaluate(std::span<const Integer> values = {}) const;

    // Nothing where the value is no integer, or is not defined.
    std::optional<Integer> integer_at(std::span<const Integer> values) const;

    // False where the value is not defined. A `result` that is kept between calls spares its allocation.
    bool value_at(mpq_class& result, std::span<const Integer> values) const;

    // Where each variable is a polynomial in one unknown. Nothing unless, by its form, the value is one too.
    std::optional<RationalPolynomial> polynomial_at(std::span<const RationalPolynomial> values) const;

    // They hold every value that it takes while each variable is within its own bounds.
    std::optional<Bounds> bounds_at(std::span<const std::optional<Bounds>> values,
                                    std::span<const SmoothCap> caps = {}) const;

    // The short integers that come up on the way to the value: hints for factoring it or its neighbours.
    std::vector<Integer> parts(std::span<const Integer> values = {}) const;

    // Whether it is a sum of multiples of its variables and a constant, by its form.
    bool is_linear() const;

    // For evaluating it in another ring.
    const std::vector<PostfixEntry>& postfix() const { return postfix_; }
    const std::vector<Integer>& numbers() const { return numbers_; }

private:
    class Parser;

    // These return why there is no value, or null.
    const char* compute(mpq_class& result, std::span<const Integer> values,
                        std::vector<Integer>* parts = nullptr) const;
    const char* apply(PostfixEntry entry, mpq_class& left, const mpq_class& right) const;
    std::optional<Bounds> apply_to_bounds(PostfixEntry entry, const Bounds& left, const Bounds& right) const;
    [[noreturn]] void refuse_size() const;

    bool allows_roots_ = false;
    std::string excerpt_;
    std::vector<PostfixEntry> postfix_;
    std::vector<Integer> numbers_;
    std::vector<std::string> variables_;
};

// The value of a preset's name or of an expression without variables, of either sign.
Integer parse_integer(std::string_view text);

// The same, refusing a negative value.
Integer parse_natural(std::string_view text);

// The same, refusing a value outside [least, most].
std::uint64_t parse_bounded(std::string_view text, std::uint64_t least, std::uint64_t most);

// A decimal such as 25.8 or 1e-3, or an expression whose value may be a fraction. It is finite.
double parse_real(std::string_view text);

}  // namespace isoforge
