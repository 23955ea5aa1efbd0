// The divisor sieve. Write {x} for the fraction of x / 2^K, where bit K is just above the word in question,
// so that a w-bit word of m is zero when {m} < 2^-w.
//
// The members of a box are m = a * t * d, for its anchor a, a multiplier t and a divisor d of D. If m has
// the zero word, then multiplying it by c = D / d carries nothing across bit K. So the corner a * t * D has
//  1. a small fraction, below c * 2^-w, and
//  2. a multiple of c above bit K.
// Step 1 tests the first with D for c, and so for every d at once. It takes one 32-bit product, as the top 32
// bits of {a * D} fix {a * t * D} to within t * 2^-32. Step 2 tests the second on the few corners that
// survive, with a gcd for c. What is left tries every d.
#pragma once

#include "host/finder/search/kernel/words.hpp"

namespace isoforge::search {

template <class Lanes, unsigned word_bits>
class Sieve {
public:
    // The top 96 bits of {a}.
    struct Survivor {
        std::uint64_t high;
        std::uint32_t low;
        WordPlace place;
    };

    ISOFORGE_KERNEL Sieve(const Tables& tables, SweepTask task, typename Lanes::Sink sink)
        : tables_(tables), box_(tables.box), task_(task), sink_(sink) {}

    ISOFORGE_KERNEL void run(std::uint32_t* stack) {
        Walk<Lanes>(tables_, task_, stack).run(*this, box_.modulus_size + box_.multiplier_sizes.back());
        queue_.drain(examiner());
    }

    ISOFORGE_KERNEL void scan(const Anchor& anchor) {
        const Size corner = anchor.most + box_.modulus_size;
        const unsigned groups = box_.groups_within[whole_bits(tables_.ceiling - anchor.least)];
        const Size longest = corner + box_.multiplier_sizes[Box::group_size * groups - 1];
        if (longest < tables_.floor) return;

        Words words(anchor, box_.modulus);
        const Size never_small = anchor.least + box_.modulus_size + box_.clear_size;
        const auto advance = [&](unsigned stop) {
            mark_unrolled<1, Box::most_groups>(
                words, std::min(stop, interior_end<word_bits>(tables_, never_small)), groups);
            // Far above the top of a corner its fraction is always small, so leave out the groups that end
            // below.
            while (words.position() < stop) {
                const unsigned first =
                    box_.groups_below[whole_bits(interior_from<word_bits>(words.position()) - corner)];
                words.mark_until(words.position() + 1, [&](Word x) {
                    typename Lanes::Mask small = small_corner(x, groups - 1);
                    ISOFORGE_ROLLED
                    for (unsigned group = first; group + 1 < groups; ++group)
                        small = Lanes::either(small, small_corner(x, group));
                    return small;
                });
            }
        };
        words.run(
            interior_end<word_bits>(tables_, longest), advance, queue_,
            [&](WordPlace place) { return survivor_at(anchor.rows, place); }, examiner());
    }

private:
    using Word = typename Lanes::Word;
    using Words = WordScan<Lanes, word_bits>;
    using Fraction = std::uint64_t;  // in units of 2^-64
    static constexpr Fraction zero_word = Fraction{1} << (64 - word_bits);

    ISOFORGE_KERNEL static unsigned whole_bits(Size size) {
        return std::min(static_cast<unsigned>(std::max(size, 0)) / one_bit, 31U);
    }

    // Step 1, given the top 32 bits of {a * D}. Rounding them up keeps a small product from wrapping below
    // zero.
    ISOFORGE_KERNEL typename Lanes::Mask small_corner(Word x, unsigned group) const {
        const Word rounded = Lanes::plus(x, 1 + sign_bit);  // an odd t keeps the sign bit
        const auto times = [&](unsigned i) {
            return Lanes::times(rounded, box_.multipliers[Box::group_size * group + i]);
        };
        const Word least = Lanes::min(Lanes::min(Lanes::min(times(0), times(1)), times(2)), times(3));
        return Lanes::less(least, box_.group_bounds[group]);
    }

    // The hot loop, compiled for each number of groups from `fewest` to `most`.
    template <unsigned fewest, unsigned most>
    ISOFORGE_KERNEL void mark_unrolled(Words& words, unsigned stop, unsigned groups) const {
        if constexpr (fewest < most) {
            constexpr unsigned middle = (fewest + most) / 2;
            if (groups <= middle) return mark_unrolled<fewest, middle>(words, stop, groups);
            mark_unrolled<middle + 1, most>(words, stop, groups);
        } else {
            words.mark_until(stop, [this](Word x) {
                typename Lanes::Mask small{};
                ISOFORGE_UNROLL
                for (unsigned group = 0; group < most; ++group)
                    small = Lanes::either(small, small_corner(x, group));
                return small;
            });
        }
    }

    ISOFORGE_KERNEL static Survivor survivor_at(const std::uint32_t* rows, WordPlace place) {
        const unsigned end = (place.position + 1) * word_bits;
        const unsigned count = (end + 31) / 32;  // rows that hold the bits below K
        const std::uint32_t* const top = rows + (count - 1) * Lanes::count + place.lane;
        const auto row = [&](unsigned down) -> Fraction {
            constexpr unsigned always = (2 * word_bits + 31) / 32;  // rows, as no position is below 1
            return down < always || down < count ? *(top - down * Lanes::count) : 0;
        };
        const auto word = [&](unsigned down) {
            return word_bits >= 32 ? row(down) : (row(down) << 32 | row(down + 1)) << (-end % 32) >> 32;
        };
        return {word(0) << 32 | word(1), static_cast<std::uint32_t>(word(2)), place};
    }

    ISOFORGE_KERNEL auto examiner() {
        return [this](const Survivor& survivor) {
            const Origin<Lanes> origin(tables_, task_, survivor.place);
            const Size anchor = origin.size();
            const Size floor =
                std::max(tables_.floor, interior_from<word_bits>(survivor.place.position)) - anchor;
            const unsigned too_short =
                Box::group_size * box_.groups_below[whole_bits(floor - box_.modulus_size)];
            for (std::uint32_t rest = small_corners(survivor) & (UINT64_MAX << too_short); rest != 0;
                 rest &= rest - 1) {
                const unsigned index = Lanes::lowest_bit(rest);
                const std::uint64_t t = box_.multipliers[index];
                // {a * t}, too high by less than two units.
                const Fraction fraction = survivor.high * t + ((survivor.low * t + t) >> 32) + 1;
                if (divides_high_part(fraction))
                    try_divisors(origin, index, fraction, floor, tables_.ceiling - anchor);
            }
        };
    }

    // Step 1 again, with a bit for each multiplier. This estimate of {a * D} is up to two units too high.
    ISOFORGE_KERNEL std::uint32_t small_corners(const Survivor& survivor) const {
        constexpr unsigned block = 8;
        const auto rounded = static_cast<std::uint32_t>((survivor.high + 1) * box_.modulus >> 32) + 1;
        std::uint32_t small = 0;
        ISOFORGE_UNROLL
        for (unsigned start = 0; start < Box::most_multipliers; start += block) {
            if (start >= box_.multiplier_count) break;
            for (unsigned i = start; i < start + block; ++i) {
                small |= rounded * box_.multipliers[i] <= box_.multiplier_bounds[i] ? 1U << i : 0;
            }
        }
        return small & (UINT32_MAX >> (32 - box_.multiplier_count));
    }

    // Step 2. The whole part of {a * t} * D is what the corner has above bit K, mod D.
    ISOFORGE_KERNEL bool divides_high_part(Fraction fraction) const {
        const auto corner = static_cast<unsigned __int128>(fraction) * box_.modulus;
        std::uint32_t gcd = 1;
        for (unsigned i = 0; i < box_.power_count; ++i) {
            gcd *= 1 + box_.powers[i].test.if_divides(corner >> 64, box_.powers[i].prime_less_one);
        }
        return static_cast<Fraction>(corner) <= gcd * zero_word + 2 * Fraction{box_.modulus};
    }

    // The floor and the ceiling bound the size of t * d.
    ISOFORGE_KERNEL void try_divisors(const Origin<Lanes>& origin, unsigned multiplier, Fraction fraction,
                                      Size floor, Size ceiling) const {
        const Size size = box_.multiplier_sizes[multiplier];
        if (size + box_.modulus_size < floor) return;
        ISOFORGE_ROLLED
        for (unsigned i = 0; i < box_.divisor_count; ++i) {
            const Divisor d = tables_.divisors[i];
            if (fraction * d.value > zero_word + 2 * Fraction{d.value}) continue;
            if (size + d.size >= floor && size + d.size <= ceiling) sink_.add(origin.member(multiplier, i));
        }
    }

    const Tables& tables_;
    const Box& box_;
    const SweepTask task_;
    typename Lanes::Sink sink_;
    typename Lanes::template Queue<Survivor> queue_;
};

}  // namespace isoforge::search
