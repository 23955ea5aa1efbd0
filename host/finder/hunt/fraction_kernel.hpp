// The kernel of the hunt by continued fractions, for the CPU and the GPU.
//
// The hunt by divisors (kernel.hpp) waits for {a} to be small. This one makes it small: the pairs
// (q, q * {a} - H) form a lattice, whose short vectors have q near 2^s and {a * q} near 2^-s. So
//  1. reduce that lattice, by Lagrange's form of Euclid's algorithm, which stops by itself;
//  2. keep each short vector whose q is odd and smooth, and whose remainder is positive;
//  3. screen a * q for a divisor c of Z - s bits.
//
// All is in single precision, with no division, since most GPUs are slow at both doubles and division. Every
// operation is rounded as IEEE 754 says, so every back end keeps the same q.
#pragma once

#include <bit>
#include <cmath>

#include "host/finder/hunt/tables.hpp"

namespace isoforge::hunt {

// The arithmetic of one lane: a GPU's thread, or a processor without vectors.
struct OneLane {
    using Word = std::uint32_t;
    using Real = float;

    ISOFORGE_KERNEL static Real fma(Real x, Real y, Real z) { return std::fma(x, y, z); }
    ISOFORGE_KERNEL static Real from_signed(Word x) {
        return static_cast<Real>(static_cast<std::int32_t>(x));
    }
    ISOFORGE_KERNEL static Word abs(Word x) { return static_cast<std::int32_t>(x) < 0 ? -x : x; }
    ISOFORGE_KERNEL static Word if_top_bit(Word condition, Word x, Word y) {
        return condition >> 31 != 0 ? x : y;
    }
    ISOFORGE_KERNEL static Word look_up(const std::uint32_t* table, Word index) { return table[index]; }

    // The two words of sum(product), where product(i, k) is x[i] * k in 64 bits.
    template <class Sum>
    ISOFORGE_KERNEL static std::array<Word, 2> split_sum(const std::array<Word, 4>& x, Sum sum) {
        const std::uint64_t both = sum([&](unsigned i, std::uint32_t k) { return std::uint64_t{x[i]} * k; });
        return {static_cast<Word>(both), static_cast<Word>(both >> 32)};
    }

    // Out of range, it gives what x86 does.
    ISOFORGE_KERNEL static Word to_signed(Real x) {
        return std::abs(x) < 0x1p31F ? static_cast<std::int32_t>(x) : INT32_MIN;
    }
};

// One window, a v in each lane, and every t. Beyond OneLane's arithmetic on `count` lanes, Lanes has
//  - depth: how many lattices a lane reduces in turn, to hide the latency of a step;
//  - pick(words, index, lane) and leading_zeros();
//  - gather(), the Sink and the Queue of the search.
template <class Lanes>
class FractionProbe {
public:
    ISOFORGE_KERNEL FractionProbe(const ProbeTables& tables, unsigned window, unsigned first_v,
                                  typename Lanes::Sink sink)
        : tables_(tables),
          fractions_(tables.windows + window * (tables.stage_count + 1)),
          window_(window),
          first_v_(first_v),
          sink_(sink) {}

    ISOFORGE_KERNEL void run() {
        std::array<Word, 4> of_v;  // {base * v}, lowest word first
        for (unsigned i = 0; i < of_v.size(); ++i) {
            of_v[i] = Lanes::gather([&](unsigned lane) {
                return static_cast<std::uint32_t>(fraction_times(fractions_[0], tables_.v[first_v_ + lane]) >>
                                                  32 * i);
            });
        }
        const auto examine = [this](Multiplier multiplier) { screen(multiplier); };
        for (unsigned first = 0; first < tables_.t_count; first += Lanes::depth) {
            Lattices lattices;
            ISOFORGE_UNROLL
            for (unsigned i = 0; i < Lanes::depth; ++i)
                lattices[i].fraction = times(of_v, tables_.t[first + i]);
            reduce(lattices);
            Word marks{};
            std::array<Word, 2 * Lanes::depth> multipliers;
            ISOFORGE_UNROLL
            for (unsigned i = 0; i < Lanes::depth; ++i) {
                const Vector& a = lattices[i].a;
                const Vector& b = lattices[i].b;
                multipliers[2 * i] = either(a, b);
                multipliers[2 * i + 1] =
                    either({a.q + b.q, Real{}, a.y + b.y}, {a.q - b.q, Real{}, a.y - b.y});
            }
            for (const Word q : multipliers) marks = 2 * marks + tables_.smooth.template passes<Lanes>(q);
            const auto take = [&](unsigned lane, unsigned bit) {
                const unsigned index = 2 * Lanes::depth - 1 - bit;
                return Multiplier{Lanes::pick(multipliers, index, lane),
                                  static_cast<std::uint16_t>(first_v_ + lane),
                                  static_cast<std::uint16_t>(first + index / 2)};
            };
            queue_.sift(marks, take, examine);
        }
        queue_.drain(examine);
    }

private:
    using Word = typename Lanes::Word;
    using Real = typename Lanes::Real;

    struct Multiplier {
        std::uint32_t q;
        std::uint16_t v, t;
    };

    struct Vector {
        Word q;  // signed
        Real x;  // q again
        Real y;  // the remainder, scaled to be as long as q at the end of the phase
    };

    struct Lattice {
        std::array<Word, 2> fraction;
        Vector a, b;
    };
    using Lattices = std::array<Lattice, Lanes::depth>;

    ISOFORGE_KERNEL static Real all(float x) { return Real{} + x; }

    // The top 64 bits of {x * t}.
    ISOFORGE_KERNEL static std::array<Word, 2> times(const std::array<Word, 4>& x, std::uint64_t t) {
        const auto t0 = static_cast<std::uint32_t>(t);
        const auto t1 = static_cast<std::uint32_t>(t >> 32);
        return Lanes::split_sum(x, [&](auto product) {
            return ((product(3, t0) + product(2, t1)) << 32) + product(2, t0) + product(1, t1) +
                   (product(1, t0) >> 32) + (product(0, t1) >> 32);
        });
    }

    // Computes x and y from q. The scale is a power of 2, so it does not matter if a compiler fuses it with a
    // sum.
    ISOFORGE_KERNEL static void refresh(Vector& vector, const Lattice& lattice, float scale) {
        const Real low = Lanes::from_signed(lattice.fraction[0] >> 1) * 0x1p-31F;
        vector.x = Lanes::from_signed(vector.q);
        vector.y = Lanes::fma(vector.x, low, Lanes::from_signed(vector.q * lattice.fraction[1])) * scale;
    }

    // Subtracts about the nearest multiple of b from a. Any multiple leaves a basis, so a reciprocal that is
    // 5% off will do.
    template <bool tracks_q>
    ISOFORGE_KERNEL static void shorten(Vector& a, const Vector& b) {
        constexpr std::uint32_t reciprocal_bits = 0x7ef3'11c7;
        constexpr float rounder = 0x1.8p23F;  // a sum with it has the nearest integer in its low bits
        constexpr auto rounder_bits = std::bit_cast<std::uint32_t>(rounder);
        const Real norm = Lanes::fma(b.x, b.x, b.y * b.y);
        const Real dot = Lanes::fma(a.x, b.x, a.y * b.y);
        const auto reciprocal = std::bit_cast<Real>(reciprocal_bits - std::bit_cast<Word>(norm));
        const Real rounded = Lanes::fma(dot, reciprocal, all(rounder));
        const Real minus_multiple = rounder - rounded;
        if constexpr (tracks_q) a.q += (rounder_bits - std::bit_cast<Word>(rounded)) * b.q;
        a.x = Lanes::fma(minus_multiple, b.x, a.x);
        a.y = Lanes::fma(minus_multiple, b.y, a.y);
    }

    // While q is short, x holds it exactly.
    template <bool tracks_q>
    ISOFORGE_KERNEL static void run_phase(Lattices& lattices, const Expansion::Phase& phase) {
        ISOFORGE_ROLLED
        for (unsigned left = phase.double_steps; left > 0; --left) {
            ISOFORGE_UNROLL
            for (Lattice& lattice : lattices) shorten<tracks_q>(lattice.a, lattice.b);
            ISOFORGE_UNROLL
            for (Lattice& lattice : lattices) shorten<tracks_q>(lattice.b, lattice.a);
        }
        ISOFORGE_UNROLL
        for (Lattice& lattice : lattices) {
            if constexpr (!tracks_q) {
                lattice.a.q = Lanes::to_signed(lattice.a.x);
                lattice.b.q = Lanes::to_signed(lattice.b.x);
            }
            refresh(lattice.a, lattice, phase.next_scale);
            refresh(lattice.b, lattice, phase.next_scale);
        }
    }

    ISOFORGE_KERNEL void reduce(Lattices& lattices) const {
        const Expansion& expansion = tables_.expansion;
        ISOFORGE_UNROLL
        for (Lattice& lattice : lattices) {
            lattice.a = {Word{}, Real{}, all(0x1p32F * expansion.first_scale)};
            lattice.b.q = Word{} + 1;
            refresh(lattice.b, lattice, expansion.first_scale);
        }
        run_phase<false>(lattices, expansion.phases[0]);
        if (expansion.phase_count > 1) run_phase<false>(lattices, expansion.phases[1]);
        if (expansion.phase_count > 2) run_phase<true>(lattices, expansion.phases[2]);
    }

    // The q of the first vector that will do, or else zero. The two are about at right angles, so it is rare
    // for both to have a positive remainder.
    ISOFORGE_KERNEL Word either(const Vector& first, const Vector& second) const {
        const auto or_else = [&](const Vector& vector, Word other) {
            const Word q = Lanes::abs(vector.q);
            const Word is_positive = ~(vector.q ^ std::bit_cast<Word>(vector.y));
            return Lanes::if_top_bit(is_positive & q << 31 & (q - tables_.expansion.q_end()), q, other);
        };
        return or_else(first, or_else(second, Word{}));
    }

    // v * t * q has at most 152 bits, so the fractions of a * q are known to 40.
    ISOFORGE_KERNEL void screen(Multiplier multiplier) const {
        const Wide product = Wide{tables_.v[multiplier.v]} * tables_.t[multiplier.t];
        const Wide low = Wide{static_cast<std::uint64_t>(product)} * multiplier.q;
        const Wide high = (product >> 64) * multiplier.q + (low >> 64);
        const std::array factor{static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(high),
                                static_cast<std::uint64_t>(high >> 64)};

        // The truncation must not take the remainder below zero.
        constexpr std::uint64_t margin = 1 << 24;
        const std::uint64_t remainder = top_of_product(fractions_[0], factor) + margin;
        const unsigned zeros = Lanes::leading_zeros(remainder);
        const unsigned needed = tables_.zero_bits - std::min(zeros, tables_.zero_bits);
        std::uint32_t score = 0;
        for (unsigned i = 0; i < tables_.stage_count; ++i) {
            const Stage& stage = tables_.stages[i];
            score += stage.score_of(top_of_product(fractions_[i + 1], factor) + margin);
            if (score < stage.least_score * needed) return;
        }
        sink_.add({window_, multiplier.v, multiplier.t, multiplier.q});
    }

    const ProbeTables& tables_;
    const Fraction* const fractions_;
    const unsigned window_, first_v_;
    typename Lanes::Sink sink_;
    typename Lanes::template Queue<Multiplier> queue_;
};

}  // namespace isoforge::hunt
