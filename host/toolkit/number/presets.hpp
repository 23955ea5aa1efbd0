#pragma once

#include <span>
#include <string_view>

#include "host/toolkit/number/expression.hpp"

namespace isoforge {

struct Preset {
    std::string_view name;
    std::string_view expression;
    std::string_view source;
};

std::span<const Preset> presets();

// The preset of that name, or null. Letter case, dashes and spaces make no difference: SIKEp434, CSIDH 512.
const Preset* find_preset(std::string_view name);

// A preset's name or an expression without variables, which need not be prime. These throw InputError.
Expression prime_expression(std::string_view text);
Integer parse_prime(std::string_view text);

}  // namespace isoforge
