#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"

namespace isoforge {

const Preset* find_preset(std::string_view name) {
    constexpr std::size_t longest = 200;
    if (name.empty() || name.size() > longest || is_digit(name.front())) return nullptr;
    return preset_named(plain_expression(name));
}

Expression prime_expression(std::string_view text) {
    if (const Preset* preset = find_preset(text)) return Expression(preset->expression);
    Expression expression(text);
    if (!expression.variables().empty()) {
        throw InputError(
            "{} is neither a number nor a preset; hex needs 0x, and `isoforge info` lists the presets",
            excerpt(text));
    }
    return expression;
}

Integer parse_prime(std::string_view text) {
    Integer p = prime_expression(text).evaluate();
    if (p < 0) throw InputError("{} is negative", excerpt(text));
    return p;
}

}  // namespace isoforge
