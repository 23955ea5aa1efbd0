#pragma once

#include "host/toolkit/number/expression.hpp"

namespace isoforge {

// The expression as a function of `names`. Throws InputError if it has any other variable.
Expression expression_over(std::string_view text, std::span<const std::string> names);

// Comparisons and predicates, joined by `and`, `or` and `not`; docs/scan.md has the syntax. A comparison is
// false where one of its sides has no value. Throws InputError.
class Condition {
public:
    // The parts of `text` that must all hold, as functions of `names`.
    static std::vector<Condition> parts_of(std::string_view text, std::span<const std::string> names);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool uses(std::size_t variable) const;

    [[nodiscard]] bool holds(std::span<const Integer> values) const;
    // Nothing where the answer would take a long primality test or a long trial division.
    [[nodiscard]] std::optional<bool> holds_if_cheap(std::span<const Integer> values) const;

    // One side minus the other, or null if this is not a single comparison.
    [[nodiscard]] const Expression* difference() const {
        return kind_ == Kind::comparison ? &*value_ : nullptr;
    }
    // Whether such a comparison holds for some difference within these bounds.
    [[nodiscard]] bool accepts_some(const Bounds& difference) const;
    // False only if it fails wherever the variables are within these bounds.
    [[nodiscard]] bool may_hold(std::span<const std::optional<Bounds>> values) const;

private:
    class Reader;

    enum class Kind { all, any, negation, comparison, primality };
    struct Signs {
        bool negative = false, zero = false, positive = false;
    };

    Condition(Kind kind, std::string_view text) : kind_(kind), text_(text) {}
    [[nodiscard]] std::optional<bool> decide(std::span<const Integer> values, bool must_be_cheap) const;
    [[nodiscard]] std::optional<bool> decide_by_value(std::span<const Integer> values,
                                                      bool must_be_cheap) const;

    Kind kind_;
    std::string text_;
    std::vector<Condition> parts_;
    std::optional<Expression> value_;  // of a comparison or a primality test
    Signs signs_;                      // of the difference, where a comparison holds
    std::vector<std::array<Expression, 2>> smooth_calls_;
};

}  // namespace isoforge
