// From the text of an expression to its postfix form.
//
//   shift   = sum {<< sum}
//   sum     = product {(+ | -) product}
//   product = factor {[* | / | // | div | % | mod] factor}
//   factor  = (+ | -) factor | atom [#] [^ factor]
//   atom    = number | name | call | bracketed shift
#include <algorithm>
#include <limits>
#include <utility>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"

namespace isoforge {
namespace {

std::string_view leading(std::string_view text, bool (*belongs)(char)) {
    return {text.begin(), std::ranges::find_if_not(text, belongs)};
}

bool is_decimal_character(char c) { return is_digit(c) || c == '_'; }

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

}  // namespace

class Expression::Parser {
public:
    Parser(Expression& target, std::string_view text)
        : target_(target), text_(plain_expression(text)), rest_(text_) {}

    void parse() {
        shift();
        if (at_end()) return;
        if (rest_.front() == '#') ambiguous("a primorial if the # follows its number at once", "a comment");
        if (rest_.front() == ',' && !literal_.empty() && !leading(rest_.substr(1), is_digit).empty())
            ambiguous("one number, to be written without commas", "several");
        expected("an operator");
    }

private:
    void shift() {
        sum();
        while (take("<<")) {
            sum();
            emit(Opcode::shift);
        }
    }

    void sum() {
        product();
        while (true) {
            const bool adding = take("+");
            if (!adding && !take("-")) return;
            product(true);
            emit(adding ? Opcode::add : Opcode::subtract);
        }
    }

    void product(bool follows_a_term = false) {
        static const std::size_t remainder = *find_function("mod");
        factor();
        for (Opcode opcode = Opcode::multiply;; emit(opcode, opcode == Opcode::function ? remainder : 0)) {
            if (take_word("mod")) {
                if (follows_a_term) ambiguous("(a + b) mod n", "a + (b mod n)");
                opcode = Opcode::function;
            } else if (take("%")) {
                opcode = Opcode::function;
            } else if (take("//") || take_word("div")) {
                opcode = Opcode::floor_divide;
            } else if (take("/")) {
                opcode = Opcode::divide;
            } else if (take("*")) {
                opcode = Opcode::multiply;
            } else if (!factor_follows()) {
                return;
            } else if (opcode != Opcode::multiply) {
                ambiguous("(a/b)*c", "a/(b*c)");
            }
            factor();
        }
    }

    // Typeset factors need no sign between them, where it is clear that the first has ended.
    bool factor_follows() {
        if (at_end()) return false;
        const std::string_view next = leading(rest_, is_word_character);
        if (next.empty()) return rest_.find_first_of("({[") == 0 || rest_.starts_with("\\frac");
        if (literal_.empty()) return true;
        if (!is_digit(next.front())) {
            if (ends_in_exponent_ && next.begin() == literal_.end())
                ambiguous(fmt::format("a^{}*{}", literal_, next), fmt::format("a^({}*{})", literal_, next));
            return true;
        }
        const bool is_base = trimmed(rest_.substr(next.size())).starts_with('^');
        const bool looks_grouped = literal_.size() <= 3 && next.size() == 3;
        if (!(ends_in_exponent_ && is_base) && (looks_grouped || !(ends_in_exponent_ || is_base))) {
            // 0b34 may be a group of hexadecimal digits.
            const bool starts_anew = is_among(next.substr(0, 2), {"0x", "0X", "0o"}) ||
                                     (next.starts_with("0b") && !literal_.starts_with("0x"));
            ambiguous(fmt::format("the product {:.20}*{:.20}", literal_, next),
                      starts_anew ? fmt::format("the list [{:.20},{:.20}]", literal_, next)
                                  : fmt::format("the one number {:.20}{:.20}", literal_, next));
        }
        return true;
    }

    void factor() {
        if (++depth_ > max_depth) throw InputError("{} nests deeper than {}", target_.excerpt_, max_depth);
        const std::size_t start = target_.postfix_.size();
        if (take("-")) {
            constant(0);
            factor();
            emit(Opcode::subtract);
        } else if (take("+")) {
            factor();
        } else {
            atom();
            if (rest_.starts_with('#') && take("#")) primes_from_two(start);
            if (take("^")) {
                factor();
                emit(Opcode::power);
                ends_in_exponent_ = true;
            }
        }
        --depth_;
    }

    void atom() {
        if (take("(")) return bracketed(")");
        if (take("{")) return bracketed("}");
        if (take("[")) return bracketed("]");
        if (take("&*")) return product_of_list();
        if (take("\\frac")) {
            require("{");
            bracketed("}");
            require("{");
            bracketed("}");
            return emit(Opcode::divide);
        }
        take("math.");
        const std::string_view word = leading(rest_, is_word_character);
        if (word.empty()) expected("a number");
        if (is_digit(word.front())) return number();
        take(word);
        // x(x + 1) is a product.
        word.size() > 1 && trimmed(rest_).starts_with('(') && take("(") ? call(word) : variable(word);
    }

    void call(std::string_view function) {
        if (function == "prod") {
            product_of_list();
            require(")");
        } else if (function == "pow") {
            bracketed(",");
            bracketed(")");
            emit(Opcode::power);
        } else if (function == "primorial") {
            constant(2);
            bracketed(")");
            emit(Opcode::primes_between);
        } else if (is_among(function, {"int", "Integer", "ZZ", "mpz"})) {
            bracketed(")");
        } else if (const auto index = find_function(function)) {
            arguments(*index);
        } else if (is_among(bare_word(function), {"isprime", "issmooth"})) {
            throw InputError("cannot read {}: {} is a condition by itself, and has no value to compare",
                             target_.excerpt_, excerpt(function));
        } else {
            throw InputError("cannot read {}: {} is not a function; there are pow, primorial, prod, {}",
                             target_.excerpt_, excerpt(function), function_names());
        }
    }

    void arguments(std::size_t function) {
        const Arity arity = named_functions()[function].arguments;
        shift();
        if (arity != Arity::one && !trimmed(rest_).starts_with(',')) {
            throw InputError("cannot read {}: write {}", target_.excerpt_, named_functions()[function].usage);
        }
        do {
            const bool has_another = arity != Arity::one && take(",");
            has_another ? shift() : constant(0);
            emit(Opcode::function, function);
        } while (arity == Arity::several && trimmed(rest_).starts_with(','));
        require(")");
    }

    void product_of_list() {
        if (take("[")) {
            for (shift(); take(","); emit(Opcode::multiply)) shift();
            return require("]");
        }
        // Sage and SymPy leave the upper end out, and Magma includes it.
        const bool is_open = take_word("primes") || take_word("prime_range") || take_word("primerange");
        if (!is_open && !take_word("PrimesInInterval") && !take_word("PrimesUpTo"))
            expected("a list, such as [3,5,7] or primes(3,374),");
        require("(");
        const std::size_t start = target_.postfix_.size();
        shift();
        const bool has_lower_end = take(",");
        if (has_lower_end) shift();
        require(")");
        constant(is_open ? 1 : 0);
        emit(Opcode::subtract);
        has_lower_end ? emit(Opcode::primes_between) : primes_from_two(start);
    }

    // The entries from `start` on give the upper end.
    void primes_from_two(std::size_t start) {
        constant(2);
        auto& postfix = target_.postfix_;
        std::rotate(postfix.begin() + start, postfix.end() - 1, postfix.end());
        emit(Opcode::primes_between);
    }

    void bracketed(std::string_view closing) {
        shift();
        require(closing);
    }

    void number() {
        const std::string_view start = rest_;
        const int mark = rest_.size() > 1 && rest_[0] == '0' ? rest_[1] | 0x20 : 0;
        const int base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
        base == 10 ? decimal() : constant(value_of(advance(leading(rest_, is_word_character).size()), base));
        literal_ = start.substr(0, start.size() - rest_.size());
        ends_in_exponent_ = false;
    }

    // Such as 17, 2.0, 1e9 or 2.5E+6.
    void decimal() {
        const std::string_view start = rest_;
        const std::string_view units = advance(leading(rest_, is_decimal_character).size());
        std::string_view decimals = digits_after({"."});
        if (!decimals.empty()) decimals.remove_prefix(1);
        const std::string_view exponent = digits_after({"e", "E", "e+", "E+", "e-", "E-"});
        if (decimals.empty() && exponent.empty()) return constant(value_of(units, 10));
        if (exponent.empty() && decimals.size() == 3 && units.size() <= 3 && units.front() != '0')
            ambiguous(fmt::format("the integer {}{}", units, decimals), "a decimal fraction");

        Integer scale = -Integer(decimals.size());
        if (!exponent.empty()) scale += value_of(exponent.substr(exponent[1] == '+' ? 2 : 1), 10);
        if (abs(scale) > max_bits) target_.refuse_size();
        const Integer digits = value_of(fmt::format("{}{}", units, decimals), 10);
        const Integer unit = power(10, scale.get_ui());
        const Integer numerator = scale < 0 ? digits : digits * unit;
        // People type 1e20. What Python and spreadsheets print, 1e+20 or 1.2e20, has been a float.
        const bool is_typed = decimals.empty() && is_digit(exponent[1]);
        if (!is_typed &&
            bit_length(scale < 0 ? digits / unit : numerator) > std::numeric_limits<double>::digits) {
            throw InputError("{} is a float, and may have been rounded; give an integer",
                             excerpt(start.substr(0, start.size() - rest_.size())));
        }
        constant(numerator);
        constant(scale < 0 ? unit : 1);
        emit(Opcode::divide);
    }

    // Takes one of these marks with the digits after it, if there are any.
    std::string_view digits_after(std::initializer_list<std::string_view> marks) {
        for (const std::string_view mark : marks) {
            if (!rest_.starts_with(mark)) continue;
            if (const std::size_t digits = leading(rest_.substr(mark.size()), is_digit).size())
                return advance(mark.size() + digits);
        }
        return {};
    }

    static Integer value_of(std::string_view word, int base) {
        std::string digits(word.substr(base == 10 ? 0 : 2));
        std::erase(digits, '_');
        Integer value;
        if (value.set_str(digits, base) != 0)
            throw InputError("{} is not a number; write decimal digits, or hex after 0x", excerpt(word));
        return value;
    }

    void constant(Integer value) {
        emit(Opcode::number, target_.numbers_.size());
        target_.numbers_.push_back(std::move(value));
    }

    void variable(std::string_view name) {
        auto& names = target_.variables_;
        const std::size_t index = std::ranges::find(names, name) - names.begin();
        if (index == max_variables)
            throw InputError("{} has more than {} names", target_.excerpt_, max_variables);
        if (index == names.size()) names.emplace_back(name);
        emit(Opcode::variable, index);
    }

    void emit(Opcode opcode, std::size_t operand = 0) { target_.postfix_.push_back({opcode, operand}); }

    bool at_end() {
        rest_ = trimmed(rest_);
        return rest_.empty();
    }

    std::string_view advance(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return taken;
    }

    bool take(std::string_view token) {
        if (at_end() || !rest_.starts_with(token)) return false;
        advance(token.size());
        literal_ = {};
        return true;
    }

    bool take_word(std::string_view word) {
        return !at_end() && leading(rest_, is_word_character) == word && take(word);
    }

    void require(std::string_view token) {
        if (!take(token)) expected(fmt::format("'{}'", token));
    }

    [[noreturn]] void expected(std::string_view what) const {
        throw InputError("cannot read {}: expected {} at {}", target_.excerpt_, what,
                         rest_.empty() ? "its end" : excerpt(rest_));
    }

    [[noreturn]] void ambiguous(std::string_view one, std::string_view other) const {
        throw InputError("{} is ambiguous: it could be {}, or {}", target_.excerpt_, one, other);
    }

    Expression& target_;
    const std::string text_;
    std::string_view rest_;
    std::string_view literal_;       // the last token, if it was a number
    bool ends_in_exponent_ = false;  // that number
    unsigned depth_ = 0;
};

Expression::Expression(std::string_view text) : excerpt_(excerpt(text)) {
    if (text.size() > max_length) throw InputError("{} is longer than {} characters", excerpt_, max_length);
    Parser(*this, text).parse();
}

}  // namespace isoforge
