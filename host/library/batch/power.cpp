// Powers by a sliding window, as a list of steps that a kernel runs with the value in its registers.
#include <utility>

#include "host/library/batch/batch.hpp"

namespace isoforge::core {
namespace {

// A fifth bit would save under 2% on 751 bits, and double the scratch.
constexpr std::size_t max_window = 4;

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

Recoding recode(Bytes exponent, std::size_t width) {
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

Recoding cheapest_recoding(Bytes exponent) {
    Recoding best = recode(exponent, 1);
    for (std::size_t width = 2; width <= max_window; ++width) {
        Recoding wider = recode(exponent, width);
        if (wider.products() < best.products()) best = std::move(wider);
    }
    return best;
}

}  // namespace

void Batch::power(std::byte* out, const std::byte* a, Bytes exponent, std::size_t tiles) {
    if (exponent.size() > UINT32_MAX / 8)
        throw Error(ISOFORGE_WRONG_LENGTH, "the exponent has over 2^32 bits");
    const Recoding recoding = cheapest_recoding(exponent);
    if (recoding.windows.empty()) {
        engine_->clear(out, tiles);
        return engine_->replace_zeros(out, out, out, ones_.data(), tiles);
    }

    const std::size_t chunk = std::clamp<std::size_t>(layout().scratch_tiles / recoding.entries, 1, tiles);
    std::byte* const table = borrow(recoding.entries * chunk);
    const auto odd_power = [&](std::size_t entry) { return table + offset(entry * chunk); };
    std::vector<Step> steps;
    for (const Window& window : std::span(recoding.windows).subspan(1)) {
        steps.push_back({.action = Action::square, .count = static_cast<unsigned>(window.squarings)});
        steps.push_back({odd_power(window.entry), Action::multiply});
    }
    steps.push_back({.action = Action::square, .count = static_cast<unsigned>(recoding.last_squarings)});

    for (std::size_t first = 0; first < tiles; first += chunk) {
        const std::size_t count = std::min(chunk, tiles - first);
        std::byte* const result = out + offset(first);
        engine_->run(table, a + offset(first), count, {});
        if (recoding.entries > 1) compute(ISOFORGE_OPERATION_SQR, result, table, {}, count);
        for (std::size_t i = 1; i < recoding.entries; ++i)
            multiply(odd_power(i), odd_power(i - 1), result, count);
        engine_->run(result, odd_power(recoding.windows.front().entry), count, steps);
    }
}

}  // namespace isoforge::core
