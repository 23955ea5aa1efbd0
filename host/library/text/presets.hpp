#pragma once

#include <span>
#include <string_view>

namespace isoforge {

struct Preset {
    std::string_view name;
    std::string_view expression;
    std::string_view source;
};

std::span<const Preset> presets();

// The preset of that name, or null. Letter case, dashes and spaces make no difference: SIKEp434, CSIDH 512.
const Preset* preset_named(std::string_view name);

}  // namespace isoforge
