// The divisor sieve. Write {x} for the fraction of x / 2^K, where bit K is just above the word in question,
// so that a w-bit word of m is zero when {m} < 2^-w.
//
// The members of a box are m = a * t * d, for its anchor a, a multiplier t and a divisor d of D. If m has
// the zero word, then multiplying it by c = D / d carries nothing across bit K. So the corner a * t * D has
//  1. a small fraction, below c * 2^-w, and
//  2. a multiple of c above bit K.
// Step 1 tests the first with D for c, and so for every d at once. A multiplier is a long one, u, times a
// short one, v. The top 64 bits of {a * D} give the top 32 of {a * u * D}, and those fix {a * u * v * D} to
// within 2v * 2^-32, so most corners take one 32-bit product. Where u * v is small, the top 32 bits of
// {a * D} are enough. Step 2 tests the second on the few corners that survive, with a gcd for c. What is left
// tries every d.
#pragma once

#include "host/finder/search/kernel/words.hpp"

namespace isoforge::search {

template <class Lanes, unsigned word_bits>
class Sieve {
public:
    // The top 128 bits of {a}.
    struct Survivor {
        std::uint64_t high, low;
        WordPlace place;
    };

    ISOFORGE_KERNEL Sieve(const Tables& tables, SweepTask task, typename Lanes::Sink sink)
        : tables_(tables), box_(tables.box), task_(task), sink_(sink) {}

    ISOFORGE_KERNEL void run(std::uint32_t* stack) {
        Walk<Lanes>(tables_, task_, stack).run(*this, box_.size());
        queue_.drain(examiner());
    }

    ISOFORGE_KERNEL void scan(const Anchor& anchor) {
        const Size corner = anchor.most + box_.modulus_size;
        const unsigned first = groups_below(tables_.floor - corner);
        const unsigned end = box_.groups_within[whole_bits(tables_.ceiling - anchor.least)];
        if (first >= end) return;

        Words words(anchor, box_.modulus);
        const Size clear = anchor.least + box_.modulus_size + box_.clear_size;
        const auto advance = [&](unsigned stop) {
            const unsigned plain = interior_end<word_bits>(tables_, clear + box_.long_sizes[first]);
            mark_unrolled<1, Box::most_groups>(words, std::min(stop, plain), first, end - first);
            while (words.position() < stop) mark_near_top(words, corner, clear, first, end);
        };
        const Size longest = corner + box_.long_sizes[end - 1] + box_.short_sizes.back();
        words.run(
            interior_end<word_bits>(tables_, longest), advance, queue_,
            [&](WordPlace place) { return survivor_at(anchor.rows, place); }, examiner());
    }

private:
    using Word = typename Lanes::Word;
    using Words = WordScan<Lanes, word_bits>;
    using Window = typename Words::Window;
    using Fraction = std::uint64_t;  // in units of 2^-64
    using Wide = unsigned __int128;
    static constexpr Fraction zero_word = Fraction{1} << (64 - word_bits);

    ISOFORGE_KERNEL static unsigned whole_bits(Size size) {
        return std::min(static_cast<unsigned>(std::max(size, 0)) / one_bit, 32U);
    }

    // How many groups have only multipliers below this size.
    ISOFORGE_KERNEL unsigned groups_below(Size size) const {
        return box_.groups_below[whole_bits(size - box_.short_sizes.back())];
    }

    // The top 32 bits of {a * u * D}, for signed comparisons: an odd v keeps the sign bit. Rounding them up
    // keeps a small product from wrapping below zero.
    ISOFORGE_KERNEL static Word group_fraction(Window x, std::uint32_t u) {
        return Lanes::high_of_product(x.high, x.low, u, 2 + sign_bit);
    }

    ISOFORGE_KERNEL Word least_of_group(Word x) const {
        const auto times = [&](unsigned i) { return Lanes::times(x, box_.short_multipliers[i]); };
        return Lanes::min(Lanes::min(x, times(1)), Lanes::min(times(2), times(3)));
    }

    // Step 1. This is the hot loop, compiled for each number of groups from `fewest` to `most`.
    template <unsigned fewest, unsigned most>
    ISOFORGE_KERNEL void mark_unrolled(Words& words, unsigned stop, unsigned first, unsigned groups) const {
        if constexpr (fewest < most) {
            constexpr unsigned middle = (fewest + most) / 2;
            if (groups <= middle) return mark_unrolled<fewest, middle>(words, stop, first, groups);
            mark_unrolled<middle + 1, most>(words, stop, first, groups);
        } else {
            std::array<std::uint32_t, most> u;
            ISOFORGE_UNROLL
            for (unsigned group = 0; group < most; ++group) u[group] = box_.long_multipliers[first + group];
            if (word_bits < 64 && box_.is_coarse) return mark_coarsely(words, stop, u, first);
            words.mark_until(stop, [&](Window x) {
                Word least = least_of_group(group_fraction(x, u[0]));
                ISOFORGE_UNROLL
                for (unsigned group = 1; group < most; ++group)
                    least = Lanes::min(least, least_of_group(group_fraction(x, u[group])));
                return Lanes::less(least, box_.signed_bound);
            });
        }
    }

    template <std::size_t groups>
    ISOFORGE_KERNEL void mark_coarsely(Words& words, unsigned stop,
                                       const std::array<std::uint32_t, groups>& u, unsigned first) const {
        std::array<std::int32_t, groups> bounds;
        ISOFORGE_UNROLL
        for (unsigned group = 0; group < groups; ++group) bounds[group] = box_.coarse_bounds[first + group];
        words.mark_until(stop, [&](Window x) {
            const Word rounded = Lanes::plus(x.high, 1 + sign_bit);
            typename Lanes::Mask small{};
            ISOFORGE_UNROLL
            for (unsigned group = 0; group < groups; ++group)
                small = Lanes::either(
                    small, Lanes::less(least_of_group(Lanes::times(rounded, u[group])), bounds[group]));
            return small;
        });
    }

    // Step 1 for one word. Far above the top of a corner its fraction is always small, so this leaves out the
    // corners that end below the word.
    ISOFORGE_KERNEL void mark_near_top(Words& words, Size corner, Size clear, unsigned first,
                                       unsigned end) const {
        const Size top = interior_from<word_bits>(words.position());
        words.mark_until(words.position() + 1, [&](Window x) {
            Word least{};
            ISOFORGE_ROLLED
            for (unsigned group = std::max(first, groups_below(top - corner)); group < end; ++group) {
                const Word fraction = group_fraction(x, box_.long_multipliers[group]);
                if (clear + box_.long_sizes[group] >= top) {
                    least = Lanes::min(least, least_of_group(fraction));
                    continue;
                }
                ISOFORGE_UNROLL
                for (unsigned i = 0; i < Box::group_size; ++i) {
                    if (corner + box_.long_sizes[group] + box_.short_sizes[i] >= top)
                        least = Lanes::min(least, Lanes::times(fraction, box_.short_multipliers[i]));
                }
            }
            return Lanes::less(least, box_.signed_bound);
        });
    }

    ISOFORGE_KERNEL static Survivor survivor_at(const std::uint32_t* rows, WordPlace place) {
        const unsigned end = (place.position + 1) * word_bits;
        const unsigned count = (end + 31) / 32;  // rows that hold the bits below K
        const std::uint32_t* const top = rows + (count - 1) * Lanes::count + place.lane();
        const auto row = [&](unsigned down) -> Fraction {
            constexpr unsigned always = (2 * word_bits + 31) / 32;  // rows, as no position is below 1
            return down < always || down < count ? *(top - down * Lanes::count) : 0;
        };
        const auto word = [&](unsigned down) {
            return word_bits >= 32 ? row(down) : (row(down) << 32 | row(down + 1)) << (-end % 32) >> 32;
        };
        return {word(0) << 32 | word(1), word(2) << 32 | word(3), place};
    }

    ISOFORGE_KERNEL auto examiner() {
        return [this](const Survivor& survivor) {
            const Origin<Lanes> origin(tables_, task_, survivor.place);
            const Size anchor = origin.size();
            const Size floor =
                std::max(tables_.floor, interior_from<word_bits>(survivor.place.position)) - anchor;
            const Size ceiling = tables_.ceiling - anchor;
            const std::uint32_t in_range =
                multipliers_from(floor - box_.modulus_size) & ~multipliers_from(ceiling + one_bit);
            for (std::uint32_t rest = small_corners(survivor) & in_range; rest != 0; rest &= rest - 1) {
                const unsigned index = Lanes::lowest_bit(rest);
                const std::uint64_t t = box_.multipliers[index];
                // {a * t}, too high by at most two units.
                const auto fraction =
                    static_cast<Fraction>(survivor.high * t + (Wide{survivor.low} * t >> 64) + 2);
                if (divides_high_part(fraction)) try_divisors(origin, index, fraction, floor, ceiling);
            }
        };
    }

    // A bit for each multiplier of at least this size, less a bit.
    ISOFORGE_KERNEL std::uint32_t multipliers_from(Size size) const {
        return box_.multipliers_from[std::min<unsigned>(std::max(size, 0) / one_bit,
                                                        box_.multipliers_from.size() - 1)];
    }

    // Step 1 again, with a bit for each multiplier.
    ISOFORGE_KERNEL std::uint32_t small_corners(const Survivor& survivor) const {
        const auto corner =
            static_cast<Fraction>(survivor.high * box_.modulus + (Wide{survivor.low} * box_.modulus >> 64));
        return Lanes::small_products(corner, box_);
    }

    // Step 2. The whole part of {a * t} * D is what the corner has above bit K, mod D.
    ISOFORGE_KERNEL bool divides_high_part(Fraction fraction) const {
        const Wide corner = Wide{fraction} * box_.modulus;
        return static_cast<Fraction>(corner) <=
               Lanes::gcd(corner >> 64, box_) * zero_word + 2 * Fraction{box_.modulus};
    }

    // The floor and the ceiling bound the size of t * d.
    ISOFORGE_KERNEL void try_divisors(const Origin<Lanes>& origin, unsigned multiplier, Fraction fraction,
                                      Size floor, Size ceiling) const {
        const Size size =
            box_.long_sizes[multiplier / Box::group_size] + box_.short_sizes[multiplier % Box::group_size];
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
