// The functions that an expression may call, beside those that only spell a power or a product.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

enum class Arity { one, two, several };

struct NamedFunction {
    std::string_view name;
    std::string_view usage;
    Arity arguments;
    // Replaces `a` by the value. Returns why there is none, or null.
    const char* (*apply)(mpq_class& a, const mpq_class& b);
    bool is_monotone = true;  // in each argument, as long as that keeps its sign
};

std::span<const NamedFunction> named_functions();

// Its position among those. Letter case and underscores make no difference, and Sage's names will do.
std::optional<std::size_t> find_function(std::string_view name);

// "abs, bits, … and valuation", for a message.
std::string function_names();

// Without letter case and underscores, so that IsPrime and is_prime are one name.
std::string bare_word(std::string_view word);

// Of n > 0. It is whole only for a power of 2, so it compares with any integer as the true value does.
double binary_logarithm(const Integer& n);

// Of a base that is not negative. For an exponent with a small numerator and denominator it too compares with
// any integer as the true value does. Otherwise it has about 12 digits.
mpq_class real_power(const mpq_class& base, const mpq_class& exponent);

}  // namespace isoforge
