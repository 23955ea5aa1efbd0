#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// An exact integer expression, as papers, Python and LaTeX write it: decimal and 0x numbers, + - * ^ <<,
// exact /, brackets, pow(a, b), primorial(n) and variables. Throws InputError.
class Expression {
public:
    static constexpr std::size_t max_length = 100'000;  // bytes of text
    static constexpr unsigned max_depth = 100;          // of brackets, signs and exponents
    static constexpr unsigned max_bits = 65'536;        // of every intermediate value
    static constexpr unsigned max_variables = 64;

    explicit Expression(std::string_view text);

    // In order of first appearance.
    const std::vector<std::string>& variables() const { return variables_; }

    const std::vector<Integer>& numbers() const { return numbers_; }

    // Takes one value a variable. A power that would be too large is refused before it is computed.
    Integer evaluate(std::span<const Integer> values = {}) const;

private:
    class Parser;
    enum class Operation {
        number,
        variable,
        negate,
        primorial,
        add,
        subtract,
        multiply,
        divide,
        power,
        shift
    };
    struct Step {
        Operation operation;
        std::size_t operand = 0;  // an index into numbers_ or variables_
    };

    void apply(Operation operation, Integer& left, const Integer& right) const;
    [[noreturn]] void refuse_size() const;

    std::string excerpt_;
    std::vector<Step> postfix_;
    std::vector<Integer> numbers_;
    std::vector<std::string> variables_;
};

// The value of an expression without variables, of either sign.
Integer parse_integer(std::string_view text);

// The same, refusing a negative value.
Integer parse_natural(std::string_view text);

// The same, refusing a value outside [least, most].
std::uint64_t parse_bounded(std::string_view text, std::uint64_t least, std::uint64_t most);

}  // namespace isoforge
