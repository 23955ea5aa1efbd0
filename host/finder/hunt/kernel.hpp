// The kernel of the hunt by divisors, for the CPU and the GPU, over the Lanes of the search.
//
// Write {x} for the fraction of x / 2^K, where bit K is just above Z bits that we want to be zero. If c
// divides both a and its part above bit K, and {a} < c * 2^-Z, then a / c has those zeros. So take a = base *
// v * t that is some k bits longer than m, with v and t from two lists of smooth 64-bit numbers, and
//  1. keep it if {a} < 2^(k - Z), which takes four 32-bit products;
//  2. add up the logarithms of the small prime powers that divide its high part, giving up once the sum lags.
#pragma once

#include "host/finder/hunt/tables.hpp"
#include "host/finder/search/kernel/words.hpp"

namespace isoforge::hunt {

// One window, a v in each lane, and every t.
template <class Lanes>
class Probe {
public:
    ISOFORGE_KERNEL Probe(const ProbeTables& tables, unsigned window, unsigned first_v,
                          typename Lanes::Sink sink)
        : tables_(tables),
          fractions_(tables.windows + window * (tables.stage_count + 1)),
          window_(window),
          first_v_(first_v),
          sink_(sink) {}

    ISOFORGE_KERNEL void run() {
        // The top 96 bits of {base * v}. An odd t keeps the sign bit.
        const auto top_word = [&](unsigned shift) {
            return Lanes::gather([&](unsigned lane) {
                return static_cast<std::uint32_t>(fraction_times(fractions_[0], tables_.v[first_v_ + lane]) >>
                                                  shift);
            });
        };
        const Word high = Lanes::plus(top_word(96), search::sign_bit);
        const Word middle = top_word(64);
        const Word low = top_word(32);

        const auto examine = [this](Pair pair) { screen(pair); };
        for (unsigned first = 0; first < tables_.t_count; first += list_step) {
            Word marks{};
            ISOFORGE_UNROLL
            for (unsigned i = 0; i < list_step; ++i) {
                const std::uint64_t t = tables_.t[first + i];
                const auto t0 = static_cast<std::uint32_t>(t);
                const auto t1 = static_cast<std::uint32_t>(t >> 32);
                const Word top =
                    Lanes::plus(Lanes::plus(Lanes::high_of_sum(middle, t0, low, t1), Lanes::times(high, t0)),
                                Lanes::times(middle, t1));
                marks = Lanes::mark(marks, Lanes::less(top, tables_.bound));
            }
            queue_.sift(
                marks,
                [&](unsigned lane, unsigned bit) {
                    return Pair{first_v_ + lane, first + list_step - 1 - bit};
                },
                examine);
        }
        queue_.drain(examine);
    }

private:
    using Word = typename Lanes::Word;

    struct Pair {
        unsigned v, t;
    };

    ISOFORGE_KERNEL void screen(Pair pair) const {
        const Wide product = Wide{tables_.v[pair.v]} * tables_.t[pair.t];
        const auto low = static_cast<std::uint64_t>(product);
        const auto high = static_cast<std::uint64_t>(product >> 64);
        std::uint32_t score = 0;
        for (unsigned i = 0; i < tables_.stage_count; ++i) {
            const Stage& stage = tables_.stages[i];
            score += stage.score_of(top_of_product(fractions_[i + 1], {low, high, 0}));
            if (score < stage.least_score) return;
        }
        sink_.add({window_, static_cast<std::uint16_t>(pair.v), static_cast<std::uint16_t>(pair.t), 1});
    }

    const ProbeTables& tables_;
    const Fraction* const fractions_;
    const unsigned window_, first_v_;
    typename Lanes::Sink sink_;
    typename Lanes::template Queue<Pair> queue_;
};

}  // namespace isoforge::hunt
