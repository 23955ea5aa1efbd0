#include "bench/search/baseline.hpp"

#include <array>
#include <bit>

#include "bench/support/timing.hpp"

namespace isoforge::bench {
namespace {

using Number = std::array<std::uint64_t, 8>;

struct PlainSearch {
    const search::Space& space;
    const search::Region& region;
    std::uint64_t candidates = 0;
    volatile std::uint64_t hits = 0;  // keeps the test from being optimised away

    static void multiply(Number& m, std::uint64_t factor) {
        unsigned __int128 carry = 0;
        for (std::uint64_t& limb : m) {
            carry += static_cast<unsigned __int128>(limb) * factor;
            limb = static_cast<std::uint64_t>(carry);
            carry >>= 64;
        }
    }

    static unsigned length_of(const Number& m) {
        unsigned top = m.size() - 1;
        while (m[top] == 0) --top;
        return 64 * top + std::bit_width(m[top]);
    }

    bool has_zero_word(const Number& m, unsigned bits) const {
        const unsigned word_bits = space.word_bits;
        const std::uint64_t mask = UINT64_MAX >> (64 - word_bits);
        bool found = false;
        for (unsigned at = word_bits; at + word_bits < bits; at += word_bits)
            found |= ((m[at / 64] >> (at % 64)) & mask) == 0;
        return found;
    }

    void visit(std::size_t level, Number m) {
        for (unsigned left = region.ranges[level].width(); left > 0; --left) {
            const unsigned bits = length_of(m);
            if (bits > space.max_bits) return;
            if (level > 0) {
                visit(level - 1, m);
            } else if (bits >= space.min_bits) {
                ++candidates;
                if (has_zero_word(m, bits)) hits = hits + 1;
            }
            multiply(m, space.primes[level]);
        }
    }
};

}  // namespace

double baseline_rate(const search::Estimator& estimator) {
    constexpr int samples = 12;
    const search::Space& space = estimator.space();
    std::mt19937_64 random(1);
    double seconds_a_candidate = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const search::Region region = estimator.sample(2e6, random);
        Number least{};
        std::ranges::copy(limbs_of(space.value(region.least_member())), least.begin());
        PlainSearch plain{space, region};
        const double seconds = least_seconds(3, [&] {
            plain.candidates = 0;
            plain.visit(region.cut_prime(), least);
        });
        seconds_a_candidate += seconds / plain.candidates / samples;
    }
    return 1 / seconds_a_candidate;
}

}  // namespace isoforge::bench
