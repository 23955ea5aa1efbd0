#include "cuda/runtime/tuning.hpp"

#include <cctype>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace isoforge::gpu {
namespace {

[[noreturn]] void refuse_setting(const std::string& why) {
    throw std::invalid_argument(tuning_variable + (": " + why));
}

const TuningSetting& setting_named(const std::string& name) {
    std::string names;
    for (const TuningSetting& setting : tuning_settings) {
        if (name == setting.name) return setting;
        names += std::string(names.empty() ? "" : ", ") + setting.name;
    }
    refuse_setting("'" + name + "' is not one of " + names);
}

}  // namespace

Tuning Tuning::with(std::string_view settings) const {
    std::string text(settings);
    std::ranges::transform(text, text.begin(), [](unsigned char letter) {
        return static_cast<char>(letter == ',' || letter == ';' || letter == '=' ? ' '
                                                                                 : std::tolower(letter));
    });
    Tuning tuning = *this;
    std::istringstream words(text);
    for (std::string name; words >> name;) {
        const TuningSetting& setting = setting_named(name);
        std::string number;
        words >> number;
        unsigned& value = tuning.*setting.value;
        const char* const end = number.data() + number.size();
        const auto [stop, error] = std::from_chars(number.data(), end, value);
        if (error != std::errc() || stop != end || value < setting.least || value > setting.most) {
            refuse_setting(name.append(" takes a number from " + std::to_string(setting.least) + " to " +
                                       std::to_string(setting.most) + ", and not '" + number + "'"));
        }
    }
    return tuning;
}

}  // namespace isoforge::gpu
