#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// An exact expression, as papers, Python, Sage, Magma and LaTeX write it; docs/primes.md has the syntax. Its
// parts may be fractions. Throws InputError, which gives both readings of an ambiguous spelling.
class Expression {
public:
    static constexpr std::size_t max_length = 100'000;  // bytes of text
    static constexpr unsigned max_depth = 100;          // of brackets, signs and exponents
    static constexpr unsigned max_bits = 65'536;        // of every intermediate value
    static constexpr unsigned max_variables = 64;

    explicit Expression(std::string_view text);

    // In order of first appearance.
    const std::vector<std::string>& variables() const { return variables_; }

    // These take one value a variable. A power that would be too large is refused before it is computed.
    mpq_class fraction(std::span<const Integer> values = {}) const;
    Integer evaluate(std::span<const Integer> values = {}) const;

    // Nothing where the value is no integer, or is not defined.
    std::optional<Integer> integer_at(std::span<const Integer> values) const;

    // The short integers that come up on the way to the value: hints for factoring it or its neighbours.
    std::vector<Integer> parts(std::span<const Integer> values = {}) const;

    // Whether it is a sum of multiples of its variables and a constant, by its form.
    bool is_linear() const;

private:
    class Parser;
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
        primes_between  // their product, both ends included
    };
    struct PostfixEntry {
        Opcode opcode;
        std::size_t operand = 0;  // an index into numbers_ or variables_
    };

    // These return why there is no value, or null.
    const char* compute(mpq_class& result, std::span<const Integer> values,
                        std::vector<Integer>* parts = nullptr) const;
    const char* apply(Opcode opcode, mpq_class& left, const mpq_class& right) const;
    [[noreturn]] void refuse_size() const;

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
