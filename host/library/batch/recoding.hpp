// A public exponent as sliding windows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace isoforge::core {

// A fifth bit would save under 2% on 751 bits, and double the scratch.
inline constexpr std::size_t max_window = 4;

// x^(2 * entry + 1), after so many squarings.
struct Window {
    std::size_t squarings;
    std::size_t entry;
};

struct Recoding {
    std::vector<Window> windows;  // highest first
    std::size_t last_squarings = 0;
    std::size_t entries = 0;

    [[nodiscard]] std::size_t products() const { return windows.size() + (entries > 1 ? entries : 0); }
};

inline Recoding recode(std::span<const std::uint8_t> exponent, std::size_t width) {
    const auto bit = [&](std::size_t i) { return static_cast<std::size_t>(exponent[i / 8] >> (i % 8) & 1); };
    Recoding recoding;
    for (std::size_t top = 8 * exponent.size(); top > 0;) {
        if (bit(top - 1) == 0) {
            --top;
            ++recoding.last_squarings;
            continue;
        }
        std::size_t low = top - std::min(top, width);
        while (bit(low) == 0) ++low;
        std::size_t digit = 0;
        for (; top > low; ++recoding.last_squarings) digit = 2 * digit + bit(--top);
        recoding.windows.push_back({std::exchange(recoding.last_squarings, 0), digit / 2});
        recoding.entries = std::max(recoding.entries, digit / 2 + 1);
    }
    return recoding;
}

inline Recoding cheapest_recoding(std::span<const std::uint8_t> exponent) {
    Recoding best = recode(exponent, 1);
    for (std::size_t width = 2; width <= max_window; ++width) {
        Recoding wider = recode(exponent, width);
        if (wider.products() < best.products()) best = std::move(wider);
    }
    return best;
}

}  // namespace isoforge::core
