// How an isogeny of odd prime degree is computed: its index system and its threads, chosen by cost.
#pragma once

#include <isoforge/isogeny.h>

#include "host/library/field/field.hpp"

namespace isoforge::core {

struct IsogenyOptions {
    isoforge_method method = ISOFORGE_METHOD_AUTO;
    unsigned threads = 1;  // the most to use; ISOFORGE_METHOD_AUTO takes only those that pay
    unsigned points = 2;   // how many evaluations to expect of each kernel
};

// The index system of Chávez-Saab, Ortega and Pizarro-Madariaga, "On the parallelization of square-root
// Vélu's formulas". With b = baby_steps, the multiples of the kernel's generator are, up to sign, I + J, I -
// J and K, where
//   J = {1, 3, …, 2b - 1},   I = {2b (2i + 1) : i < giant_steps},   K = {2, 4, …, 2 leftover()}.
// I falls into `parts` sets I_t, by i mod parts, each with a tree of its own. Their sizes may differ by one,
// which keeps K below 2b for any number of parts. Without I and J this is Vélu's method, and K is {1, 2, …}.
//
// A secret degree takes I and J from the least that it may be, and masks the end of K (Banegas and others,
// "CTIDH: faster constant-time CSIDH").
struct IsogenyPlan {
    std::uint32_t degree = 3;
    unsigned threads = 1;
    std::size_t baby_steps = 0;
    std::size_t giant_steps = 0;
    std::size_t parts = 0;
    std::size_t maskable = 0;  // the points of K that the least degree lacks

    [[nodiscard]] std::size_t leftover() const { return degree / 2 - 2 * baby_steps * giant_steps; }
    [[nodiscard]] std::size_t part_size(std::size_t t) const { return (giant_steps + parts - 1 - t) / parts; }
    // The threads that share I, J or K, if it has `count` points. Each starts with ladders, so the threads
    // take different sets while those are short.
    [[nodiscard]] std::size_t walkers(std::size_t count) const {
        return baby_steps == 0 ? threads : std::clamp<std::size_t>(count / 32, (threads + 1) / 2, threads);
    }
    // K fills the time of the threads that have no tree to build, or else of those that are done with J.
    [[nodiscard]] bool has_threads_without_trees() const { return parts == 0 || parts % threads != 0; }
};

// Throws Error if the degree is not an odd prime within the limits.
IsogenyPlan plan_isogeny(const Field& f, std::uint32_t degree, const IsogenyOptions& options = {});
IsogenyPlan plan_isogeny_range(const Field& f, std::uint32_t least, std::uint32_t most,
                               const IsogenyOptions& options = {});

}  // namespace isoforge::core
