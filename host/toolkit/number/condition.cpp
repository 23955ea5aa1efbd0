// condition   = conjunction {(or | ||) conjunction}
// conjunction = clause {(and | && | ,) clause}
// clause      = (not | !) clause | ( condition ) | predicate | a divides b | congruence | comparisons
#include "host/toolkit/number/condition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/toolkit/number/compound.hpp"
#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge {
namespace {

// With `and`, `or` and `not` as signs, wherever they are whole words.
std::string with_logical_signs(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_character));
        const std::string bare = bare_word(word);
        const std::string_view token = text.substr(0, std::max<std::size_t>(word.size(), 1));
        result += bare == "and" ? "&&" : bare == "or" ? "||" : bare == "not" ? "!" : token;
        text.remove_prefix(token.size());
    }
    return result;
}

// Past these, a smooth part or a primality test costs more than sparing the test of p is sure to save.
constexpr unsigned cheap_bits = 64;
constexpr std::uint32_t cheap_smoothness = 1 << 12;

bool is_cheap_smooth_part(const std::array<Expression, 2>& call, std::span<const Integer> values) {
    const std::optional<Integer> n = call[0].integer_at(values);
    if (!n || abs(*n) <= cheap_smoothness * cheap_smoothness) return true;
    return bit_length(*n) <= cheap_bits && call[1].integer_at(values) <= cheap_smoothness;
}

}  // namespace

Expression expression_over(std::string_view text, std::span<const std::string> names) {
    Expression expression(text);
    expression.allow_roots();
    for (const std::string& name : expression.variables()) {
        if (std::ranges::count(names, name) > 0) continue;
        throw InputError("{} names the unknown variable {}; the variables are {}", excerpt(text),
                         excerpt(name), fmt::join(names, ", "));
    }
    return expression.over(names);
}

class Condition::Reader {
public:
    explicit Reader(std::span<const std::string> names) : names_(names) {}

    [[nodiscard]] Condition read(std::string_view text, unsigned depth = 0) const {
        if (depth > Expression::max_depth)
            throw InputError("a condition nests deeper than {}", Expression::max_depth);
        if (text.empty()) throw InputError("a condition, or a part of one, is empty");
        for (const std::string_view joint : {",", "||", "&&"}) {
            const auto pieces = split_outside_brackets(text, joint);
            if (pieces.size() == 1) continue;
            Condition joined(joint == "||" ? Kind::any : Kind::all, text);
            for (const std::string_view piece : pieces) joined.parts_.push_back(read(piece, depth + 1));
            return joined;
        }
        if (text.starts_with('!')) {
            Condition negation(Kind::negation, text);
            negation.parts_.push_back(read(trimmed(text.substr(1)), depth + 1));
            return negation;
        }
        if (const std::string_view inner = unbracketed(text); inner != text) return read(inner, depth + 1);
        if (const auto sides = split_outside_brackets(text, "|"); sides.size() == 2)
            return congruence(text, sides[1], "0", sides[0], equal);
        if (std::optional<Condition> chain = comparisons(text)) return std::move(*chain);
        return predicate(text);
    }

private:
    static constexpr Signs equal{false, true, false};
    static constexpr Signs unequal{true, false, true};
    static constexpr auto relations =
        std::to_array<std::pair<std::string_view, Signs>>({{"==", equal},
                                                           {"!=", unequal},
                                                           {"<>", unequal},
                                                           {"<=", {true, true, false}},
                                                           {">=", {false, true, true}},
                                                           {"=>", {false, true, true}},
                                                           {"=<", {true, true, false}},
                                                           {"<", {true, false, false}},
                                                           {">", {false, false, true}},
                                                           {"=", equal}});

    // Such as a < b <= c. Nothing without a relation.
    [[nodiscard]] std::optional<Condition> comparisons(std::string_view text) const {
        std::vector<std::string_view> sides;
        std::vector<Signs> between;
        std::size_t start = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            const std::string_view rest = text.substr(at);
            const auto* relation = std::ranges::find_if(
                relations, [&](const auto& entry) { return rest.starts_with(entry.first); });
            if (rest.starts_with("<<")) {
                ++at;
            } else if (at >= start && relation != relations.end()) {
                sides.push_back(trimmed(text.substr(start, at - start)));
                between.push_back(relation->second);
                start = at + relation->first.size();
            }
        }
        if (between.empty()) return std::nullopt;
        sides.push_back(trimmed(text.substr(start)));
        if (std::ranges::count(sides, "") > 0)
            throw InputError("the comparison {} lacks one of its sides", excerpt(text));
        if (between.size() == 1 && between[0].negative == between[0].positive) {
            if (const auto modulo = split_modulus(sides[1]))
                return congruence(text, sides[0], modulo->first, modulo->second, between[0]);
        }
        Condition chain(Kind::all, text);
        for (std::size_t i = 0; i < between.size(); ++i) {
            check({sides[i], sides[i + 1]});
            const std::string_view own(sides[i].begin(), sides[i + 1].end());
            chain.parts_.push_back(
                leaf(Kind::comparison, own, fmt::format("({})-({})", sides[i], sides[i + 1]), between[i]));
        }
        return chain;
    }

    // The two numbers of "3 mod 4" or "3 (mod 4)".
    static std::optional<std::pair<std::string_view, std::string_view>> split_modulus(std::string_view text) {
        if (const auto parts = split_outside_brackets(text, " mod "); parts.size() == 2)
            return std::pair(parts[0], parts[1]);
        constexpr std::string_view opening = "(mod ";
        const std::size_t at = text.rfind(opening);
        if (at == text.npos || !text.ends_with(')')) return std::nullopt;
        return std::pair(text.substr(0, at), unbracketed(text.substr(at)).substr(opening.size() - 1));
    }

    [[nodiscard]] Condition congruence(std::string_view text, std::string_view a, std::string_view b,
                                       std::string_view modulus, Signs signs) const {
        check({a, b, modulus});
        return leaf(Kind::comparison, text, fmt::format("mod(({})-({}), {})", a, b, modulus), signs);
    }

    [[nodiscard]] Condition predicate(std::string_view text) const {
        const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_word_character));
        const std::string_view bracketed = trimmed(text.substr(name.size()));
        const auto arguments = split_outside_brackets(unbracketed(bracketed), ",");
        const std::string bare = unbracketed(bracketed) != bracketed ? bare_word(name) : "";
        if (arguments.size() == 1 &&
            (bare == "isprime" || bare == "ispseudoprime" || bare == "isprobableprime"))
            return leaf(Kind::primality, text, arguments[0], {});
        if (arguments.size() == 2 && bare == "issmooth") {
            check({arguments[0], arguments[1]});
            return leaf(Kind::comparison, text,
                        fmt::format("smooth({0}, {1})-abs({0})", arguments[0], arguments[1]), equal);
        }
        if (std::ranges::count(text, '(') != std::ranges::count(text, ')'))
            throw InputError("{} has a bracket without its partner", excerpt(text));
        throw InputError(
            "{} is not a condition; write a comparison such as 3^b>=2^256, isprime(n) or issmooth(n, B)",
            excerpt(text));
    }

    // So that a message quotes what was typed.
    void check(std::initializer_list<std::string_view> expressions) const {
        for (const std::string_view text : expressions) expression_over(text, names_);
    }

    [[nodiscard]] Condition leaf(Kind kind, std::string_view text, std::string_view value,
                                 Signs signs) const {
        Condition condition(kind, text);
        condition.value_ = expression_over(value, names_);
        condition.signs_ = signs;
        condition.smooth_calls_ = condition.value_->calls_of("smooth");
        return condition;
    }

    std::span<const std::string> names_;
};

std::vector<Condition> Condition::parts_of(std::string_view text, std::span<const std::string> names) {
    if (text.size() > Expression::max_length)
        throw InputError("{} is longer than {} characters", excerpt(text), Expression::max_length);
    std::vector<Condition> parts{Reader(names).read(trimmed(with_logical_signs(plain_text(text))))};
    for (auto part = parts.begin(); part != parts.end();) {
        if (part->kind_ != Kind::all) {
            ++part;
            continue;
        }
        const std::vector<Condition> inner = std::move(part->parts_);
        part = parts.insert(parts.erase(part), inner.begin(), inner.end());
    }
    return parts;
}

bool Condition::uses(std::size_t variable) const {
    if (value_) return value_->uses(variable);
    return std::ranges::any_of(parts_, [&](const Condition& part) { return part.uses(variable); });
}

bool Condition::holds(std::span<const Integer> values) const { return decide(values, false) == true; }

std::optional<bool> Condition::holds_if_cheap(std::span<const Integer> values) const {
    return decide(values, true);
}

std::optional<bool> Condition::decide(std::span<const Integer> values, bool must_be_cheap) const {
    if (value_) return decide_by_value(values, must_be_cheap);
    // A negation is false as soon as its one part is true.
    const bool decisive = kind_ != Kind::all;
    bool is_open = false;
    for (const Condition& part : parts_) {
        const std::optional<bool> answer = part.decide(values, must_be_cheap);
        if (answer == decisive) return kind_ == Kind::any;
        is_open |= !answer.has_value();
    }
    if (is_open) return std::nullopt;
    return kind_ != Kind::any;
}

std::optional<bool> Condition::decide_by_value(std::span<const Integer> values, bool must_be_cheap) const {
    const auto is_cheap = [&](const auto& call) { return is_cheap_smooth_part(call, values); };
    if (must_be_cheap && !std::ranges::all_of(smooth_calls_, is_cheap)) return std::nullopt;
    thread_local mpq_class value;
    if (!value_->value_at(value, values)) return false;
    if (kind_ == Kind::comparison)
        return value < 0 ? signs_.negative : value == 0 ? signs_.zero : signs_.positive;
    const Integer& n = value.get_num();
    if (value.get_den() != 1 || n < 2) return false;
    if (!must_be_cheap || bit_length(n) <= cheap_bits) return is_probable_prime(n);
    return has_small_factor(n) ? std::optional(false) : std::nullopt;
}

bool Condition::accepts_some(const Bounds& difference) const {
    return (signs_.negative && difference.least < 0) || (signs_.positive && difference.most > 0) ||
           (signs_.zero && difference.least <= 0 && difference.most >= 0);
}

bool Condition::may_hold(std::span<const std::optional<Bounds>> values) const {
    const auto part_may_hold = [&](const Condition& part) { return part.may_hold(values); };
    if (kind_ == Kind::all) return std::ranges::all_of(parts_, part_may_hold);
    if (kind_ == Kind::any) return std::ranges::any_of(parts_, part_may_hold);
    if (kind_ != Kind::comparison) return true;
    const std::optional<Bounds> bounds = value_->bounds_at(values);
    return !bounds || accepts_some(*bounds);
}

}  // namespace isoforge
