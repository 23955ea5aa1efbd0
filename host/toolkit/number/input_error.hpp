#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace isoforge {

// The user's mistake. The message names the value and the remedy; the programs exit with status 2.
class InputError : public std::invalid_argument {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::invalid_argument(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The user's text in quotes, cut short for a message.
inline std::string excerpt(std::string_view text) {
    constexpr int longest = 60;
    return fmt::format("'{:.{}}{}'", text, longest, text.size() > longest ? "..." : "");
}

}  // namespace isoforge
