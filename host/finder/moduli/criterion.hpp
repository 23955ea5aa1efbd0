#pragma once

#include "host/finder/moduli/shape.hpp"
#include "host/toolkit/number/expression.hpp"

namespace isoforge::moduli {

// An order as the user chose it.
struct OrderChoice {
    std::string text = "default";  // or two, odd, both, twist, or an expression
    std::uint32_t twist_bound = quick_division_bound;
    unsigned word_bits = 64;  // of the workloads
};

// What a ranking puts before its default order: a score, of which the least is best.
class Criterion {
public:
    Criterion() = default;
    // `variables` names the values of a scan. Throws InputError.
    explicit Criterion(const OrderChoice& choice, std::span<const std::string> variables = {});

    // Nothing in the default order, or where the expression has no value.
    [[nodiscard]] std::optional<mpq_class> score(const Shape& shape) const;

    // Of the variables, then p, and then what is known of a prime. Null in the default order.
    [[nodiscard]] const Expression* expression() const { return expression_ ? &*expression_ : nullptr; }
    [[nodiscard]] bool is_by_twist() const { return is_by_twist_; }
    // For people: what the score is.
    [[nodiscard]] const std::string& meaning() const { return meaning_; }

private:
    std::optional<Expression> expression_;
    unsigned word_bits_ = 0;
    bool is_by_twist_ = false;
    std::string meaning_;
};

}  // namespace isoforge::moduli
