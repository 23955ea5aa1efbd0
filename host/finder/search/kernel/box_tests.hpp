// The two tests of one survivor against its whole box, as plain loops.
#pragma once

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {

struct PlainBoxTests {
    // A bit for each multiplier t that makes {t * x} small. x is a fraction of 64 bits, too low by less than
    // two units.
    ISOFORGE_KERNEL static std::uint32_t small_products(std::uint64_t x, const Box& box) {
        std::uint32_t small = 0;
        ISOFORGE_UNROLL
        for (unsigned group = 0; group < Box::most_groups; ++group) {
            const auto rounded = static_cast<std::uint32_t>(x * box.long_multipliers[group] >> 32) + 3;
            ISOFORGE_UNROLL
            for (unsigned i = 0; i < Box::group_size; ++i) {
                const std::uint32_t product = i == 0 ? rounded : rounded * box.short_multipliers[i];
                if (product < box.bound) small |= 1U << (Box::group_size * group + i);
            }
        }
        return small;
    }

    // The greatest common divisor of n and D.
    ISOFORGE_KERNEL static std::uint32_t gcd(std::uint32_t n, const Box& box) {
        std::uint32_t divisor = 1;
        for (unsigned i = 0; i < box.power_count; ++i)
            divisor *= 1 + PowerTest{box.power_inverses[i], box.power_limits[i]}.if_divides(
                               n, box.primes_less_one[i]);
        return divisor;
    }
};

}  // namespace isoforge::search
