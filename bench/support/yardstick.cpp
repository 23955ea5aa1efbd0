#include "bench/support/yardstick.hpp"

#include <gmp.h>

#include <array>
#include <future>
#include <random>
#include <vector>

#include "bench/support/timing.hpp"

namespace isoforge::bench {
namespace {

constexpr int yardstick_rounds = 11;

// The mean time of one product over about 20 ms.
double sample_ns(int limbs) {
    std::vector<mp_limb_t> a(limbs);
    std::vector<mp_limb_t> b(limbs);
    std::vector<mp_limb_t> product(2 * a.size());
    std::mt19937_64 random(1);
    std::ranges::generate(a, std::ref(random));
    std::ranges::generate(b, std::ref(random));
    const int repeats = 30'000'000 / (limbs * limbs + 8) + 1;
    const double seconds = seconds_of([&] {
        for (int i = 0; i < repeats; ++i) mpn_mul_n(product.data(), a.data(), b.data(), limbs);
    });
    return 1e9 * seconds / repeats;
}

}  // namespace

double yardstick_ns(int limbs) {
    double least = sample_ns(limbs);
    for (int round = 1; round < yardstick_rounds; ++round) least = std::min(least, sample_ns(limbs));
    return least;
}

double two_thread_capacity() {
    constexpr int limbs = 8;
    std::array<double, yardstick_rounds> capacities{};
    for (double& capacity : capacities) {
        const double alone = sample_ns(limbs);
        auto other = std::async(std::launch::async, sample_ns, limbs);
        const double own = sample_ns(limbs);
        capacity = alone / own + alone / other.get();
    }
    std::ranges::sort(capacities);
    return std::min(2.0, capacities[yardstick_rounds / 2]);
}

}  // namespace isoforge::bench
