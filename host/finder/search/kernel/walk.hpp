// Algorithm 3 of Bos and Friedberger, "Faster modular arithmetic for isogeny based crypto on embedded
// devices": each lane takes a seed, and multiplies it by every product of the walk's primes, with a stack of
// partial products. Seeds of one size share a group, so that its lanes take the same steps.
//
// `Lanes` is a warp or a vector unit. It has `count` lanes, and these types and operations:
//     Word, Carry, Mask          a 32-bit word, a carry word and a truth value in each lane; {} is zero
//     own(rows)                  where this thread's lanes start in rows of one word a lane
//     load(row), store(row, x)   at such a place
//     gather(f)                  f(lane) in each lane
//     in_lane(x, lane)           one word of x; a thread of a warp asks only for its own
//     look_up(table, x)          table[x]
//     mul_add(x, k, [y,] carry)  the low word of x * k + y + carry; the high word goes to carry. With y, k
//     may
//                                be a Word
//     plus(x, k), times(x, k)    mod 2^32
//     high_of_product(x, y, k, l)  l plus the high word of x:y * k mod 2^64
//     shift_in(high, low, n)     the top word of high:low << n
//     min(x, y), less(x, k)      signed
//     least(x)                   the least of all lanes, signed
//     mark(marks, mask)          shifts the mask in from below
//     lowest_bit(k)
//     small_products(x, box), gcd(n, box)   on one survivor of the sieve, as in box_tests.hpp
//     Real                       doubles with operators, of which reals_in_word hold a Word
//     to_reals(x), to_word(r)    signed
//     rough_quotient(r, s, k)    an integer within 1/2 + 2^-13 |r / s| of r / s, or 0 if |s| < k
//     any_both_reach(r, s, k)    whether |r| and |s| are both at least k, in any lane
//     Queue<T>                   sift(marks, take, examine) queues take(lane, bit) for each marked bit, and
//                                examines the entries in batches; drain(examine) examines the rest
//     Sink                       add(suspect)
#pragma once

#include <algorithm>

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {

// One head times one group of seeds: what a warp or a thread does at a time.
struct SweepTask {
    unsigned head;
    unsigned group;
};

// A number in each lane.
struct Anchor {
    const std::uint32_t* rows;
    unsigned node;
    Size least, most;  // over the lanes
};

template <class Lanes>
class Walk {
public:
    // `stack` has room for tables.slots slots.
    ISOFORGE_KERNEL Walk(const Tables& tables, SweepTask task, std::uint32_t* stack)
        : tables_(tables), task_(task), stack_(stack) {}

    // Calls test.scan() on each anchor, with the words that hold `headroom` more than its size.
    template <class Test>
    ISOFORGE_KERNEL void run(Test& test, Size headroom) const {
        const auto [least, most] = tables_.lift.step == 0 ? start(headroom) : start_lifted(headroom);
        for (unsigned index = 0; index < tables_.node_count;) {
            const Node node = tables_.nodes[index];
            if (least + node.weight > tables_.walk_ceiling) {
                index = node.skip;
                continue;
            }
            if (index > 0) step(node, words_for(most + node.size + headroom));
            test.scan({slot(node.to), index, least + node.size, most + node.size});
            ++index;
        }
    }

private:
    using Word = typename Lanes::Word;
    using Carry = typename Lanes::Carry;
    static constexpr unsigned row = Lanes::count;

    struct Extent {
        Size least, most;
    };

    // A lane that outgrows tables.words is out of range, and its low words do no harm.
    ISOFORGE_KERNEL unsigned words_for(Size size) const {
        return std::min(static_cast<unsigned>(size + size_error) / (32 * one_bit) + 1, tables_.words);
    }

    ISOFORGE_KERNEL std::uint32_t* slot(unsigned index) const {
        return stack_ + index * slot_rows(tables_) * row;
    }

    ISOFORGE_KERNEL const Size* seed_sizes() const { return tables_.seed_sizes + task_.group * Lanes::count; }

    // These two put the root in the last slot, and return its sizes.
    ISOFORGE_KERNEL Extent start(Size headroom) const {
        const Size head = tables_.head_sizes[task_.head];
        const Extent root{head + seed_sizes()[0], head + seed_sizes()[Lanes::count - 1]};
        multiply_head_and_seed(tables_.slots - 1, root.most - head, words_for(root.most + headroom));
        return root;
    }

    ISOFORGE_KERNEL Extent start_lifted(Size headroom) const {
        const Lift& lift = tables_.lift;
        const Size head = tables_.head_sizes[task_.head];
        const Size* const seeds = seed_sizes();
        const Word sizes = Lanes::gather([&](unsigned lane) { return head + seeds[lane]; });
        const Extent product{Lanes::least(sizes), -Lanes::least(Lanes::times(sizes, UINT32_MAX))};
        const Extent root{std::max(product.least, lift.target),
                          std::max(product.most, lift.target + lift.step)};
        if (root.least > tables_.ceiling) return root;

        const Word powers = Lanes::gather(
            [&](unsigned lane) { return lift.exponent_for(head + seeds[lane]) * tables_.words; });
        const unsigned words = words_for(product.most);
        multiply_head_and_seed(0, product.most - head, words);
        multiply(tables_.slots - 1, words_for(root.most + headroom), slot(0), words,
                 words_for(lift.lifted(product.least) - product.least),
                 [&](unsigned j) { return Lanes::look_up(lift.powers + j, powers); });
        return root;
    }

    ISOFORGE_KERNEL void multiply_head_and_seed(unsigned to, Size seed, unsigned words) const {
        const std::uint32_t* const head = tables_.heads + task_.head * tables_.words;
        multiply(to, words, tables_.seed_rows + task_.group * tables_.seed_words * row, words_for(seed),
                 words_for(tables_.head_sizes[task_.head]), [head](unsigned j) { return head[j]; });
    }

    // Writes `words` words of a product to a slot. One number is in rows, and factor(j) gives the other's
    // words.
    template <class Factor>
    ISOFORGE_KERNEL void multiply(unsigned to, unsigned words, const std::uint32_t* rows, unsigned row_count,
                                  unsigned factor_count, Factor factor) const {
        std::uint32_t* const product = Lanes::own(slot(to));
        for (unsigned i = 0; i <= words; ++i) Lanes::store(product + i * row, Word{});
        for (unsigned j = 0; j < std::min(factor_count, words); ++j) {
            const auto k = factor(j);
            const std::uint32_t* from = Lanes::own(rows);
            std::uint32_t* sum = product + j * row;
            Carry carry{};
            for (unsigned left = std::min(row_count, words - j); left > 0; --left, from += row, sum += row)
                Lanes::store(sum, Lanes::mul_add(Lanes::load(from), k, Lanes::load(sum), carry));
            Lanes::store(sum, Lanes::mul_add(Word{}, 0, carry));
        }
    }

    // A factor adds at most one word, and the zero above its parent stands ready for it.
    ISOFORGE_KERNEL void step(const Node& node, unsigned words) const {
        const std::uint32_t* from = Lanes::own(slot(node.from));
        std::uint32_t* to = Lanes::own(slot(node.to));
        Carry carry{};
        for (const std::uint32_t* const end = to + words * row; to != end; from += row, to += row) {
            Lanes::store(to, Lanes::mul_add(Lanes::load(from), node.factor, carry));
        }
        Lanes::store(to, Word{});
    }

    const Tables& tables_;
    const SweepTask task_;
    std::uint32_t* const stack_;
};

}  // namespace isoforge::search
