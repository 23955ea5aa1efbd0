// The test by Euclid's algorithm, for spaces of many primes and few free bits, whose boxes stand half empty.
// With x the fraction of an anchor a below bit K, the word under K of a * t is zero when t * x lies less than
// e = 2^-w above an integer. One run on x settles every t below T = 2^(w - 3).
//
// The pairs (t, r = t * x - j) form a lattice of determinant 1. Euclid's algorithm stops at the first vector
// with |r| < 1 / 2T. The one before it has |r| = s / T for some s >= 1/2, so this one has |r| <= s / 2T and
// |t| <= 2T / s. Its determinant with any solution is at most min(1, s) / 2 + 1 / 4s < 1, and so is zero:
// every solution is a multiple of it. The anchor is a suspect if that vector is a solution, with a t made of
// the sweep's primes. The host then tries the multiples (multiples.hpp).
#pragma once

#include "host/finder/search/kernel/words.hpp"

namespace isoforge::search {

template <class Lanes, unsigned word_bits>
class Euclid {
public:
    struct Survivor {
        std::uint32_t multiplier;
        WordPlace place;
    };

    ISOFORGE_KERNEL Euclid(const Tables& tables, SweepTask task, typename Lanes::Sink sink)
        : tables_(tables), task_(task), sink_(sink) {}

    ISOFORGE_KERNEL void run(std::uint32_t* stack) {
        Walk<Lanes>(tables_, task_, stack).run(*this, reach_size);
        queue_.drain(examiner());
    }

    ISOFORGE_KERNEL void scan(const Anchor& anchor) {
        if (anchor.most + reach_size < tables_.floor) return;
        WordScan<Lanes, word_bits> words(anchor, 1);
        const unsigned end = interior_end<word_bits>(tables_, anchor.most + reach_size);
        while (words.position() < end) {
            const unsigned position = words.position();
            const Window lower = words.next();
            const bool has_second = position + 1 < end;
            const auto t = least_solutions({lower, has_second ? words.next() : lower});
            const auto is_odd = [](Word x) { return Lanes::less(Lanes::times(x, sign_bit), 0); };
            const Word marks =
                Lanes::mark(Lanes::mark(Word{}, is_odd(has_second ? t[1] : Word{})), is_odd(t[0]));
            queue_.sift(
                marks,
                [&](unsigned lane, unsigned bit) {
                    const std::uint32_t first = Lanes::in_lane(t[0], lane),
                                        second = Lanes::in_lane(t[1], lane);
                    return Survivor{bit == 0 ? first : second,
                                    WordPlace::of(anchor.node, position + bit, lane)};
                },
                examiner());
        }
    }

private:
    using Word = typename Lanes::Word;
    using Real = typename Lanes::Real;
    using Window = typename WordScan<Lanes, word_bits>::Window;

    // A step waits long for the one before, so two words take their steps together.
    static constexpr unsigned together = 2;
    static constexpr unsigned runs = together * Lanes::reals_in_word;

    // Remainders are in units of 2^-32. Of a 64-bit word, the top half is enough to make a suspect.
    static constexpr unsigned reach_bits = euclid_reach_bits(word_bits);
    static constexpr Size reach_size = reach_bits * one_bit;
    static constexpr double reach = 1U << reach_bits;
    static constexpr double zero_word = 0x1p29 / reach;
    static constexpr double last_remainder = 0x1p31 / reach;
    static constexpr double cut_off = reach * 0x1p-31;  // what the bits under the window add to a remainder

    // The remainder is whole + t * (the lower word of x). The first two are integers, and so are exact.
    struct Vector {
        Real t, whole, remainder;
    };

    // Given a pragma on such a loop, g++ unrolls the loop around it too.
    template <unsigned first = 0, class Function>
    ISOFORGE_KERNEL static void for_each_run(Function function) {
        function(first);
        if constexpr (first + 1 < runs) for_each_run<first + 1>(function);
    }

    // The quotient only steers, so a rough one will do.
    ISOFORGE_KERNEL static void reduce(Vector& u, const Vector& v, Real lower) {
        const Real quotient = Lanes::rough_quotient(u.remainder, v.remainder, last_remainder);
        u.t -= quotient * v.t;
        u.whole -= quotient * v.whole;
        u.remainder = u.whole + u.t * lower;
    }

    // In each lane, the t of the least solution, or 0 if there is none.
    ISOFORGE_KERNEL static std::array<Word, together> least_solutions(const std::array<Window, together>& x) {
        std::array<Real, runs> lower;
        std::array<Vector, runs> u, v;
        ISOFORGE_UNROLL
        for (unsigned i = 0; i < runs; ++i) {
            const Window& window = x[i / Lanes::reals_in_word];
            const Real upper = Lanes::to_reals(window.high)[i % Lanes::reals_in_word];
            lower[i] =
                Lanes::to_reals(Lanes::plus(window.low, sign_bit))[i % Lanes::reals_in_word] * 0x1p-32 + 0.5;
            u[i] = {Real{}, Real{} + 0x1p32, Real{} + 0x1p32};
            v[i] = {Real{} + 1, upper, upper + lower[i]};
        }

        // A short vector reduces no other, so a lane that has finished stands still.
        for (bool goes_on = true; goes_on;) {
            goes_on = false;
            for_each_run([&](unsigned i) { reduce(u[i], v[i], lower[i]); });
            for_each_run([&](unsigned i) {
                reduce(v[i], u[i], lower[i]);
                goes_on |= Lanes::any_both_reach(u[i].remainder, v[i].remainder, last_remainder);
            });
        }

        std::array<std::array<Real, Lanes::reals_in_word>, together> solutions;
        ISOFORGE_UNROLL
        for (unsigned i = 0; i < runs; ++i) {
            const auto is_u = u[i].remainder * u[i].remainder < v[i].remainder * v[i].remainder;
            const Real signed_t = is_u ? u[i].t : v[i].t;
            const Real signed_r = is_u ? u[i].remainder : v[i].remainder;
            const Real t = signed_t < 0 ? -signed_t : signed_t;
            const Real r = signed_t < 0 ? -signed_r : signed_r;
            solutions[i / Lanes::reals_in_word][i % Lanes::reals_in_word] =
                t < reach && r > -cut_off && r < zero_word + cut_off ? t : Real{};
        }
        return {Lanes::to_word(solutions[0]), Lanes::to_word(solutions[1])};
    }

    // Montgomery's reduction needs no conversions here, since a power of 2 does not change what is zero.
    ISOFORGE_KERNEL bool is_smooth(std::uint32_t odd) const {
        const std::uint32_t inverse = -PowerTest::inverse_of(odd);
        const auto reduced = [=](std::uint64_t x) {
            return static_cast<std::uint32_t>(
                (x + std::uint64_t{static_cast<std::uint32_t>(x) * inverse} * odd) >> 32);
        };
        std::uint32_t rest = 0;  // stays below 2 * odd
        ISOFORGE_ROLLED
        for (unsigned i = 0; i < tables_.smooth.words; ++i)
            rest = reduced(std::uint64_t{rest} + tables_.smooth.product[i]);
        for (int squaring = 0; squaring < 3; ++squaring) rest = reduced(std::uint64_t{rest} * rest);
        return rest == 0 || rest == odd;
    }

    ISOFORGE_KERNEL auto examiner() {
        return [this](const Survivor& survivor) {
            if (!is_smooth(survivor.multiplier)) return;
            const Origin<Lanes> origin(tables_, task_, survivor.place);
            const Size least = std::max(tables_.floor, interior_from<word_bits>(survivor.place.position));
            if (origin.size() + reach_size >= least) sink_.add(origin.member(0, 0));
        };
    }

    const Tables& tables_;
    const SweepTask task_;
    typename Lanes::Sink sink_;
    typename Lanes::template Queue<Survivor> queue_;
};

}  // namespace isoforge::search
