// What follows from the form of an expression, whatever its values.
#include <algorithm>
#include <utility>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge {
namespace {

void drop_leading_zeros(RationalPolynomial& f) {
    while (f.size() > 1 && f.back() == 0) f.pop_back();
}

void add_multiple(RationalPolynomial& f, const RationalPolynomial& g, const mpq_class& scale,
                  std::size_t shift = 0) {
    f.resize(std::max(f.size(), g.size() + shift));
    for (std::size_t i = 0; i < g.size(); ++i) f[i + shift] += scale * g[i];
    drop_leading_zeros(f);
}

// False if the product is past the limits of an expression.
bool multiply_within_limits(RationalPolynomial& f, const RationalPolynomial& g) {
    RationalPolynomial product{0};
    for (std::size_t i = 0; i < f.size(); ++i) add_multiple(product, g, f[i], i);
    f = std::move(product);
    return f.size() <= Expression::max_degree + 1 && std::ranges::all_of(f, [](const mpq_class& c) {
               return bit_length(c.get_num()) + bit_length(c.get_den()) <= Expression::max_bits;
           });
}

bool raise_within_limits(RationalPolynomial& f, const mpq_class& exponent) {
    if (exponent.get_den() != 1 || exponent < 0) return false;
    const RationalPolynomial base = std::exchange(f, {1});
    for (int i = 0; i < exponent; ++i) {
        if (!multiply_within_limits(f, base)) return false;
    }
    return true;
}

}  // namespace

Expression Expression::over(std::span<const std::string> names) const {
    Expression result = *this;
    result.variables_.assign(names.begin(), names.end());
    std::vector<PostfixEntry>& out = result.postfix_;
    out.clear();
    const auto is_number = [](const PostfixEntry& entry) { return entry.opcode == Opcode::number; };
    for (PostfixEntry entry : postfix_) {
        if (entry.opcode == Opcode::variable) {
            entry.operand = std::ranges::find(names, variables_[entry.operand]) - names.begin();
        } else if (!is_number(entry) && std::all_of(out.end() - 2, out.end(), is_number)) {
            Integer& left = result.numbers_[out.end()[-2].operand];
            mpq_class value = left;
            if (apply(entry, value, result.numbers_[out.back().operand]) == nullptr && value.get_den() == 1) {
                if (bit_length(value.get_num()) > max_bits) refuse_size();
                left = value.get_num();
                out.pop_back();
                continue;
            }
        }
        out.push_back(entry);
    }
    return result;
}

bool Expression::uses(std::size_t variable) const {
    return std::ranges::any_of(postfix_, [&](const PostfixEntry& entry) {
        return entry.opcode == Opcode::variable && entry.operand == variable;
    });
}

std::vector<std::array<Expression, 2>> Expression::calls_of(std::string_view function) const {
    const auto start_of_value = [](auto end) {
        for (int missing = 1; missing > 0;) {
            --end;
            missing += end->opcode == Opcode::number || end->opcode == Opcode::variable ? -1 : 1;
        }
        return end;
    };
    std::vector<std::array<Expression, 2>> calls;
    for (auto call = postfix_.begin(); call != postfix_.end(); ++call) {
        if (call->opcode != Opcode::function || named_functions()[call->operand].name != function) continue;
        const auto second = start_of_value(call);
        calls.push_back({*this, *this});
        calls.back()[0].postfix_.assign(start_of_value(second), second);
        calls.back()[1].postfix_.assign(second, call);
    }
    return calls;
}

std::optional<Bounds> Expression::bounds_at(std::span<const std::optional<Bounds>> values,
                                            std::span<const SmoothCap> caps) const {
    static const std::size_t smooth = *find_function("smooth");
    std::vector<std::optional<Bounds>> stack;
    std::size_t smooth_calls = 0;
    for (const auto [opcode, operand] : postfix_) {
        if (opcode == Opcode::number || opcode == Opcode::variable) {
            stack.push_back(opcode == Opcode::number ? Bounds{numbers_[operand], numbers_[operand]}
                                                     : values[operand]);
            continue;
        }
        const std::optional<Bounds> right = std::move(stack.back());
        stack.pop_back();
        std::optional<Bounds>& left = stack.back();
        if (opcode != Opcode::function || operand != smooth) {
            left = left && right ? apply_to_bounds({opcode, operand}, *left, *right) : std::nullopt;
            continue;
        }
        if (left) left = Bounds{1, std::max<mpq_class>({1, -left->least, left->most})};
        const auto cap = std::ranges::find(caps, smooth_calls++, &SmoothCap::call);
        if (cap != caps.end() && (!left || left->most > cap->most)) left = Bounds{1, cap->most};
    }
    return std::move(stack.front());
}

// What is monotone in each operand is extreme at a corner.
std::optional<Bounds> Expression::apply_to_bounds(PostfixEntry entry, const Bounds& left,
                                                  const Bounds& right) const try {
    const auto is_exact = [](const Bounds& b) { return b.least == b.most; };
    const auto has_one_sign = [](const Bounds& b) { return b.least >= 0 || b.most <= 0; };
    const Opcode opcode = entry.opcode;
    const bool is_monotone = opcode == Opcode::add || opcode == Opcode::subtract ||
                             opcode == Opcode::multiply ||
                             (has_one_sign(left) && has_one_sign(right) &&
                              (opcode != Opcode::power || left.least >= 0 || is_exact(right)) &&
                              (opcode != Opcode::function || named_functions()[entry.operand].is_monotone));
    if (!is_monotone && !(is_exact(left) && is_exact(right))) return std::nullopt;
    std::array corners{left.least, left.least, left.most, left.most};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (apply(entry, corners[i], i % 2 == 0 ? right.least : right.most) != nullptr ||
            bit_length(corners[i].get_num()) + bit_length(corners[i].get_den()) > max_bits)
            return std::nullopt;
    }
    const auto [least, most] = std::ranges::minmax_element(corners);
    return Bounds{*least, *most};
} catch (const InputError&) {  // a corner is too large, but it need not be a value
    return std::nullopt;
}

std::optional<RationalPolynomial> Expression::polynomial_at(
    std::span<const RationalPolynomial> values) const {
    std::vector<RationalPolynomial> stack;
    for (const auto [opcode, operand] : postfix_) {
        if (opcode == Opcode::number || opcode == Opcode::variable) {
            stack.push_back(opcode == Opcode::number ? RationalPolynomial{numbers_[operand]}
                                                     : values[operand]);
            continue;
        }
        const RationalPolynomial right = std::move(stack.back());
        stack.pop_back();
        RationalPolynomial& left = stack.back();
        const bool is_by_constant = right.size() == 1;
        bool is_polynomial = true;
        if (left.size() == 1 && is_by_constant) {
            is_polynomial = apply({opcode, operand}, left[0], right[0]) == nullptr &&
                            bit_length(left[0].get_num()) <= max_bits;
        } else if (opcode == Opcode::add || opcode == Opcode::subtract) {
            add_multiple(left, right, opcode == Opcode::add ? 1 : -1);
        } else if (opcode == Opcode::multiply) {
            is_polynomial = multiply_within_limits(left, right);
        } else if (opcode == Opcode::divide) {
            is_polynomial = is_by_constant && right[0] != 0 && multiply_within_limits(left, {1 / right[0]});
        } else {
            is_polynomial = opcode == Opcode::power && is_by_constant && raise_within_limits(left, right[0]);
        }
        if (!is_polynomial) return std::nullopt;
    }
    return std::move(stack.front());
}

bool Expression::is_linear() const {
    std::vector<bool> varies;
    for (const auto [opcode, operand] : postfix_) {
        if (opcode == Opcode::number || opcode == Opcode::variable) {
            varies.push_back(opcode == Opcode::variable);
            continue;
        }
        const bool right = varies.back();
        varies.pop_back();
        const bool left = varies.back();
        const bool stays_linear = opcode == Opcode::add || opcode == Opcode::subtract || (!left && !right) ||
                                  (opcode == Opcode::multiply && left != right) ||
                                  (opcode == Opcode::divide && !right);
        if (!stays_linear) return false;
        varies.back() = left || right;
    }
    return true;
}

}  // namespace isoforge
