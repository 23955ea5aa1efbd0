#include "host/toolkit/number/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/presets.hpp"

namespace isoforge {
namespace {

bool is_whole(const mpq_class& q) { return q.get_den() == 1; }

unsigned longer_length(const mpq_class& q) {
    return std::max(bit_length(q.get_num()), bit_length(q.get_den()));
}

Integer product_of_primes_up_to(const Integer& n) {
    Integer product;
    mpz_primorial_ui(product.get_mpz_t(), n < 0 ? 0 : n.get_ui());
    return product;
}

}  // namespace

const char* Expression::compute(mpq_class& result, std::span<const Integer> values,
                                std::vector<Integer>* parts) const {
    if (values.size() < variables_.size()) {
        throw InputError("cannot read {}: {} is not a number (hex needs 0x)", excerpt_,
                         excerpt(variables_[values.size()]));
    }
    constexpr unsigned longest_part = 256;
    thread_local std::vector<mpq_class> stack;  // kept, so that a scan does not allocate for each value
    std::size_t size = 0;
    for (const auto [opcode, operand] : postfix_) {
        if (opcode == Opcode::number || opcode == Opcode::variable) {
            if (size == stack.size()) stack.emplace_back();
            stack[size++] = opcode == Opcode::number ? numbers_[operand] : values[operand];
        } else {
            --size;
            if (const char* fault = apply({opcode, operand}, stack[size - 1], stack[size])) return fault;
        }
        const unsigned bits = longer_length(stack[size - 1]);
        if (bits > max_bits) refuse_size();
        if (parts != nullptr && bits <= longest_part) parts->emplace_back(abs(stack[size - 1].get_num()));
    }
    result.swap(stack.front());
    return nullptr;
}

const char* Expression::apply(PostfixEntry entry, mpq_class& left, const mpq_class& right) const {
    const Opcode opcode = entry.opcode;
    Integer& a = left.get_num();
    const Integer& b = right.get_num();
    const bool whole = is_whole(left) && is_whole(right);  // then there is nothing to cancel
    switch (opcode) {
        case Opcode::add: whole ? void(a += b) : void(left += right); break;
        case Opcode::subtract: whole ? void(a -= b) : void(left -= right); break;
        case Opcode::multiply: whole ? void(a *= b) : void(left *= right); break;
        case Opcode::divide:
        case Opcode::floor_divide:
            if (b == 0) return "divides by zero";
            left /= right;
            if (opcode == Opcode::divide) break;
            mpz_fdiv_q(a.get_mpz_t(), a.get_mpz_t(), left.get_den_mpz_t());
            left.get_den() = 1;
            break;
        case Opcode::shift:
            if (!whole || b < 0) return "has a negative or fractional shift";
            if (b > max_bits) refuse_size();
            a <<= b.get_ui();
            break;
        case Opcode::primes_between:
            if (!whole || b < 0) return "takes the primes up to a negative number or a fraction";
            if (b > max_bits) refuse_size();  // n# > 2^n from 29 on
            a = a > b ? Integer(1) : product_of_primes_up_to(b) / product_of_primes_up_to(a - 1);
            break;
        case Opcode::function: return named_functions()[entry.operand].apply(left, right);
        default:
            if (!is_whole(right) && (!allows_roots_ || a < 0)) return "has a fractional exponent";
            if (a == 0 && b < 0) return "divides by zero";
            if (!is_whole(right)) {
                if (abs(right) * longer_length(left) > max_bits) refuse_size();
                left = real_power(left, right);
                break;
            }
            // get_ui() drops the sign.
            if (abs(b) > max_bits || (longer_length(left) - 1) * b.get_ui() > max_bits) refuse_size();
            mpz_pow_ui(a.get_mpz_t(), a.get_mpz_t(), b.get_ui());
            if (!whole) left.get_den() = power(left.get_den(), b.get_ui());
            if (b < 0) left = 1 / left;
    }
    return nullptr;
}

void Expression::refuse_size() const {
    throw InputError("{} is too large: the limit is {} bits", excerpt_, max_bits);
}

mpq_class Expression::fraction(std::span<const Integer> values) const {
    mpq_class value;
    if (const char* fault = compute(value, values)) throw InputError("{} {}", excerpt_, fault);
    return value;
}

Integer Expression::evaluate(std::span<const Integer> values) const {
    mpq_class value = fraction(values);
    if (!is_whole(value)) throw InputError("{} is not an integer", excerpt_);
    return std::move(value.get_num());
}

std::optional<Integer> Expression::integer_at(std::span<const Integer> values) const {
    thread_local mpq_class value;
    if (compute(value, values) != nullptr || !is_whole(value)) return std::nullopt;
    return value.get_num();
}

bool Expression::value_at(mpq_class& result, std::span<const Integer> values) const {
    return compute(result, values) == nullptr;
}

std::vector<Integer> Expression::parts(std::span<const Integer> values) const {
    std::vector<Integer> found;
    mpq_class value;
    compute(value, values, &found);
    return found;
}

Integer parse_integer(std::string_view text) {
    const Preset* preset = find_preset(text);
    return Expression(preset != nullptr ? preset->expression : text).evaluate();
}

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

double parse_real(std::string_view text) {
    double value = 0;
    if (const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        stop != text.data() + text.size() || error != std::errc()) {
        const mpq_class exact = Expression(text).fraction();
        constexpr double infinity = std::numeric_limits<double>::infinity();
        value = abs(exact) > std::numeric_limits<double>::max() ? infinity : exact.get_d();
    }
    if (!std::isfinite(value)) throw InputError("{} is not a finite number", excerpt(text));
    return value;
}

}  // namespace isoforge
