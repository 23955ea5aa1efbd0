// What is known of each of several primes, side by side.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "host/toolkit/number/factors.hpp"

namespace isoforge::compare {

enum class Task { fp_mul, fp_sqr, fp2_mul, fp2_sqr, batch, two_power, odd, both, twist };

struct TaskNames {
    Task task;
    std::string_view key;      // in JSON, before the unit
    std::string_view heading;  // of a row or a panel
    std::string_view phrase;   // in a sentence; empty if the verdict leaves it out
};

inline constexpr auto tasks = std::to_array<TaskNames>({
    {Task::fp_mul, "fp_mul", "Fp product", "Fp products"},
    {Task::fp_sqr, "fp_sqr", "Fp square", ""},
    {Task::fp2_mul, "fp2_mul", "Fp2 product", "Fp2 products"},
    {Task::fp2_sqr, "fp2_sqr", "Fp2 square", ""},
    {Task::batch, "batch_mul", "Fp product in a batch", "batches"},
    {Task::two_power, "two_power_isogeny", "2-power isogeny", "the 2-power isogeny"},
    {Task::odd, "odd_isogeny", "odd isogeny", "the odd isogeny"},
    {Task::both, "both_isogenies", "both isogenies", "both together"},
    {Task::twist, "twist_isogeny", "isogeny on the twist", "the isogeny on the twist"},
});

inline constexpr std::string_view armv7_heading = "ARMv7 instructions, Fp product";
inline constexpr std::string_view cuda_heading = "CUDA instructions, Fp product";

struct TimedFigure {
    double ns = 0;
    double noise = 0;          // as a share of that
    bool is_estimate = false;  // of a chain that would take too long to walk
    double degree_bits = 0;    // of an isogeny

    // "85.2 ns" or "~1.31 s".
    [[nodiscard]] std::string text() const;
};

struct Contender {
    char letter;
    std::string name;  // as it was typed
    Integer p;
    std::map<Task, TimedFigure> times = {};
    // In one product of the emitted code.
    std::optional<std::size_t> armv7_instructions = std::nullopt;
    std::optional<std::size_t> cuda_instructions = std::nullopt;

    [[nodiscard]] std::string short_name() const;
    [[nodiscard]] double batch_rate() const { return 1e9 / times.at(Task::batch).ns; }
};

inline constexpr std::size_t most_contenders = 26;

// Throws InputError, which names it, for a text that is no odd prime of the library's sizes.
std::vector<Contender> read_contenders(std::span<const std::string> texts);

// One sentence: which is faster for what, and which differences are within the noise.
std::string verdict(std::span<const Contender> contenders);

// An SVG document, with a panel of bars for each figure and the verdict under them.
std::string chart(std::span<const Contender> contenders, std::string_view subtitle);

}  // namespace isoforge::compare
