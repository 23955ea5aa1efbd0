// Powers by a sliding window, as a list of steps that a kernel runs with the value in its registers.
#include "host/library/batch/batch.hpp"
#include "host/library/batch/recoding.hpp"

namespace isoforge::core {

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
