#pragma once

#include <string_view>

#include "host/library/text/presets.hpp"
#include "host/toolkit/number/expression.hpp"

namespace isoforge {

// As preset_named(), and also for a name that was pasted from a paper: $p_{434}$.
const Preset* find_preset(std::string_view name);

// A preset's name or an expression without variables, which need not be prime. These throw InputError.
Expression prime_expression(std::string_view text);
Integer parse_prime(std::string_view text);

}  // namespace isoforge
