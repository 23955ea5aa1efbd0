#pragma once

#include <span>
#include <string_view>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

struct Preset {
    std::string_view name;
    std::string_view expression;
    std::string_view source;
};

std::span<const Preset> presets();

// The preset of that name, in any letter case, or null.
const Preset* find_preset(std::string_view name);

// The value of a preset's name or of an expression, which need not be prime. Throws InputError.
Integer parse_prime(std::string_view text);

}  // namespace isoforge
