// Algorithm 3 of Bos and Friedberger, "Faster modular arithmetic for isogeny based crypto on embedded
// devices": each lane takes a seed, and multiplies it by every product of the walk's primes, with a stack of
// partial products. Seeds of one size share a group, so that its lanes take the same steps.
//
// `Lanes` is a warp or a vector unit. It has `count` lanes, and these types and operations:
//     Word, Carry, Mask          a 32-bit word, a carry word and a truth value in each lane; {} is zero
//     own(rows)                  where this thread's lanes start in rows of one word a lane
//     load(row), store(row, x)   at such a place
//     gather(f)                  f(lane) in each lane
//     mul_add(x, k, [y,] carry)  the low word of x * k + y + carry; the high word goes to carry
//     plus(x, y), times(x, k)    mod 2^32; y may be a constant
//     high_of_sum(x, k, y, l)    the high word of x * k + y * l mod 2^64
//     shift_in(high, low, n)     the top word of high:low << n
//     min(x, y), less(x, k)      signed
//     either(a, b)
//     mark(marks, mask)          shifts the mask in from below
//     lowest_bit(k)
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
        const Size* const seeds = tables_.seed_sizes + task_.group * Lanes::count;
        const Size head = tables_.head_sizes[task_.head];
        const Size least = head + seeds[0];
        const Size most = head + seeds[Lanes::count - 1];
        multiply_head_and_seed(words_for(head), words_for(most - head), words_for(most + headroom));

        for (unsigned index = 0; index < tables_.node_count;) {
            const Node node = tables_.nodes[index];
            if (least + node.size > tables_.ceiling) {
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

    // A lane that outgrows tables.words is out of range, and its low words do no harm.
    ISOFORGE_KERNEL unsigned words_for(Size size) const {
        return std::min(static_cast<unsigned>(size + size_error) / (32 * one_bit) + 1, tables_.words);
    }

    ISOFORGE_KERNEL std::uint32_t* slot(unsigned index) const {
        return stack_ + index * slot_rows(tables_) * row;
    }

    ISOFORGE_KERNEL void multiply_head_and_seed(unsigned head_words, unsigned seed_words,
                                                unsigned words) const {
        const std::uint32_t* const head = tables_.heads + task_.head * tables_.words;
        const std::uint32_t* const seed = Lanes::own(tables_.seed_rows + task_.group * tables_.words * row);
        std::uint32_t* const product = Lanes::own(slot(tables_.slots - 1));
        for (unsigned i = 0; i <= words; ++i) Lanes::store(product + i * row, Word{});
        for (unsigned j = 0; j < head_words; ++j) {
            const std::uint32_t factor = head[j];
            const unsigned length = std::min(seed_words, words - j);
            std::uint32_t* sum = product + j * row;
            Carry carry{};
            for (unsigned i = 0; i < length; ++i, sum += row) {
                Lanes::store(sum,
                             Lanes::mul_add(Lanes::load(seed + i * row), factor, Lanes::load(sum), carry));
            }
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
