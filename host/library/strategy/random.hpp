#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace isoforge::strategy {

// SplitMix64. The standard distributions differ between libraries, and a seed must give one plan.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t x = state_ += 0x9e3779b97f4a7c15;
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }

    int below(std::size_t count) { return static_cast<int>(((next() >> 32) * count) >> 32); }
    int between(int least, int most) { return least + below(most - least + 1); }
    int sign() { return 2 * below(2) - 1; }
    // In (0, 1], so that it has a logarithm.
    double unit() { return static_cast<double>((next() >> 11) + 1) * 0x1p-53; }
    bool chance(double probability) { return unit() <= probability; }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(unit()));
        return radius * std::cos(2 * std::numbers::pi * unit());
    }

private:
    std::uint64_t state_;
};

}  // namespace isoforge::strategy
