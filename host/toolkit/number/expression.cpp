#include "host/toolkit/number/expression.hpp"

#include <algorithm>
#include <cctype>
#include <limits>
#include <utility>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"

namespace isoforge {

// shift = sum {<< sum};  sum = product {(+|-) product};  product = factor {(*|/) factor};
// factor = (+|-) factor | atom [^ factor]
class Expression::Parser {
public:
    Parser(Expression& target, std::string_view text)
        : target_(target), text_(plain_expression(text)), rest_(text_) {}

    void parse() {
        shift();
        if (!at_end()) expected("an operator");
    }

private:
    void shift() {
        sum();
        while (!at_end() && rest_.starts_with("<<")) {
            rest_.remove_prefix(2);
            sum();
            emit(Operation::shift);
        }
    }

    void sum() {
        product();
        while (true) {
            const bool adding = take('+');
            if (!adding && !take('-')) return;
            product();
            emit(adding ? Operation::add : Operation::subtract);
        }
    }

    void product() {
        factor();
        while (true) {
            const bool dividing = take('/');
            if (!dividing && !take('*') && !factor_follows_brace()) return;
            factor();
            emit(dividing ? Operation::divide : Operation::multiply);
        }
    }

    void factor() {
        if (++depth_ > max_depth) throw InputError("{} nests deeper than {}", target_.excerpt_, max_depth);
        if (take('-')) {
            factor();
            emit(Operation::negate);
        } else if (take('+')) {
            factor();
        } else {
            atom();
            if (take('^')) {
                factor();
                emit(Operation::power);
            }
        }
        --depth_;
    }

    void atom() {
        if (take('(')) return bracketed(')');
        if (take('{')) return bracketed('}');
        if (take('[')) return bracketed(']');
        const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, is_word_character));
        if (word.empty()) expected("a number");
        rest_.remove_prefix(word.size());
        last_ = word.back();
        if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return number(word);
        if (word != "primorial" && word != "pow") return variable(word);
        if (!take('(')) expected("'('");
        if (word == "pow") bracketed(',');
        bracketed(')');
        emit(word == "pow" ? Operation::power : Operation::primorial);
    }

    void bracketed(char closing) {
        shift();
        if (!take(closing)) expected(fmt::format("'{}'", closing));
    }

    void number(const std::string& word) {
        std::string digits = word;
        std::erase(digits, '_');
        const int mark = digits.size() > 1 && digits[0] == '0' ? digits[1] | 0x20 : 0;
        const int base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
        Integer value;
        if (value.set_str(digits.substr(base == 10 ? 0 : 2), base) != 0) {
            throw InputError("{} is not a number; write decimal digits, or hex after 0x", excerpt(word));
        }
        // Python and spreadsheets write 2 as 2.0, once it has been a float.
        if (base == 10 && rest_.starts_with(".0") && (rest_.size() == 2 || !is_word_character(rest_[2]))) {
            if (bit_length(value) > std::numeric_limits<double>::digits)
                throw InputError("{} is a float, and may have been rounded; give an integer",
                                 excerpt(word + ".0"));
            rest_.remove_prefix(2);
        }
        emit(Operation::number, target_.numbers_.size());
        target_.numbers_.push_back(std::move(value));
    }

    void variable(const std::string& name) {
        auto& names = target_.variables_;
        const std::size_t index = std::ranges::find(names, name) - names.begin();
        if (index == max_variables)
            throw InputError("{} has more than {} names", target_.excerpt_, max_variables);
        if (index == names.size()) names.push_back(name);
        emit(Operation::variable, index);
    }

    // A typeset exponent has a clear end, so 2^{372}3^{239} needs no sign between its factors.
    bool factor_follows_brace() { return last_ == '}' && !at_end() && is_word_character(rest_.front()); }

    bool at_end() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        return rest_.empty();
    }

    bool take(char wanted) {
        if (at_end() || rest_.front() != wanted) return false;
        rest_.remove_prefix(1);
        last_ = wanted;
        return true;
    }

    void emit(Operation operation, std::size_t operand = 0) {
        target_.postfix_.push_back({operation, operand});
    }

    [[noreturn]] void expected(std::string_view what) const {
        throw InputError("cannot read {}: expected {} at {}", target_.excerpt_, what,
                         rest_.empty() ? "its end" : excerpt(rest_));
    }

    Expression& target_;
    const std::string text_;
    std::string_view rest_;
    char last_ = 0;
    unsigned depth_ = 0;
};

Expression::Expression(std::string_view text) : excerpt_(excerpt(text)) {
    if (text.size() > max_length) throw InputError("{} is longer than {} characters", excerpt_, max_length);
    Parser(*this, text).parse();
}

Integer Expression::evaluate(std::span<const Integer> values) const {
    if (values.size() < variables_.size()) {
        throw InputError("cannot read {}: {} is not a number (hex needs 0x)", excerpt_,
                         excerpt(variables_[values.size()]));
    }
    std::vector<Integer> stack;
    for (const auto [operation, operand] : postfix_) {
        if (operation == Operation::number || operation == Operation::variable) {
            stack.push_back(operation == Operation::number ? numbers_[operand] : values[operand]);
        } else if (operation == Operation::negate) {
            stack.back() = -stack.back();
        } else if (operation == Operation::primorial) {
            if (stack.back() < 0) throw InputError("{} takes the primorial of a negative number", excerpt_);
            if (stack.back() > max_bits) refuse_size();  // n# > 2^n from 29 on
            mpz_primorial_ui(stack.back().get_mpz_t(), stack.back().get_ui());
        } else {
            apply(operation, stack[stack.size() - 2], stack.back());
            stack.pop_back();
        }
        if (bit_length(stack.back()) > max_bits) refuse_size();
    }
    return std::move(stack.back());
}

void Expression::apply(Operation operation, Integer& left, const Integer& right) const {
    switch (operation) {
        case Operation::add: left += right; break;
        case Operation::subtract: left -= right; break;
        case Operation::multiply: left *= right; break;
        case Operation::divide:
            if (right == 0 || left % right != 0) throw InputError("{} has an inexact division", excerpt_);
            left /= right;
            break;
        case Operation::shift:
            if (right < 0) throw InputError("{} has a negative shift", excerpt_);
            if (right > max_bits) refuse_size();
            left <<= right.get_ui();
            break;
        default:
            if (right < 0) throw InputError("{} has a negative exponent", excerpt_);
            if (right > max_bits || (std::max(bit_length(left), 1U) - 1) * right > max_bits) refuse_size();
            left = power(left, right.get_ui());
    }
}

void Expression::refuse_size() const {
    throw InputError("{} is too large: the limit is {} bits", excerpt_, max_bits);
}

Integer parse_integer(std::string_view text) { return Expression(text).evaluate(); }

Integer parse_natural(std::string_view text) {
    Integer value = parse_integer(text);
    if (value < 0) throw InputError("{} is negative", excerpt(text));
    return value;
}

std::uint64_t parse_bounded(std::string_view text, std::uint64_t least, std::uint64_t most) {
    const Integer value = parse_integer(text);
    if (value < least || value > most) {
        throw InputError("{} is out of range; give a number from {} to {}", excerpt(text), least, most);
    }
    return value.get_ui();
}

}  // namespace isoforge
