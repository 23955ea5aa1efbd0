// What both tests share: stepping through the interior words of a number, and naming a suspect.
#pragma once

#include "host/finder/search/kernel/walk.hpp"

namespace isoforge::search {

// Added to a word, it turns unsigned order into signed, which vector units compare in one instruction.
inline constexpr std::uint32_t sign_bit = 0x8000'0000;

// The place of one word of one lane's anchor.
struct WordPlace {
    unsigned node, position, lane;
};

// The least size of a number in which the word at `position` is interior.
template <unsigned word_bits>
constexpr Size interior_from(unsigned position) {
    return static_cast<Size>((position + 1) * word_bits) * one_bit - size_error;
}

// The positions from 1 up to this one, which is left out, may be interior in a number of at most this size.
template <unsigned word_bits>
constexpr unsigned interior_end(const Tables& tables, Size size) {
    return std::min(static_cast<unsigned>(size + size_error) / one_bit, tables.max_bits - 1) / word_bits;
}

// Reads anchor * factor word by word, from position 1 up, and marks the words that pass a test.
template <class Lanes, unsigned word_bits>
class WordScan {
public:
    using Word = typename Lanes::Word;

    ISOFORGE_KERNEL WordScan(const Anchor& anchor, std::uint32_t factor)
        : row_(Lanes::own(anchor.rows)), factor_(factor), node_(anchor.node) {
        next_window();  // the lowest word is odd
        ++position_;
    }

    ISOFORGE_KERNEL unsigned position() const { return position_; }

    // Goes on to position `stop`. passes(x) sees the 32 bits that start at the top of each word.
    template <class Passes>
    ISOFORGE_KERNEL void mark_until(unsigned stop, Passes passes) {
        ISOFORGE_ROLLED
        for (; position_ < stop; ++position_) marks_ = Lanes::mark(marks_, passes(next_window()));
    }

    // Calls advance(stop), which must mark_until(stop), for every 32 positions before `end`, and queues
    // take(place) for the places marked.
    template <class Advance, class Queue, class Take, class Examine>
    ISOFORGE_KERNEL void run(unsigned end, Advance advance, Queue& queue, Take take, Examine examine) {
        while (position_ < end) {
            marks_ = Word{};
            advance(std::min(position_ + 32, end));
            queue.sift(
                marks_,
                [&](unsigned lane, unsigned bit) {
                    return take(WordPlace{node_, position_ - 1 - bit, lane});
                },
                examine);
        }
    }

private:
    ISOFORGE_KERNEL Word next_row() {
        const Word word = Lanes::load(row_);
        row_ += Lanes::count;
        return Lanes::mul_add(word, factor_, carry_);
    }

    ISOFORGE_KERNEL Word next_window() {
        if constexpr (word_bits >= 32) {
            if constexpr (word_bits == 64) next_row();
            return next_row();
        } else {
            const unsigned offset = position_ * word_bits % 32;
            if (offset == 0) {
                low_ = high_;
                high_ = next_row();
            }
            return Lanes::shift_in(high_, low_, 32 - word_bits - offset);
        }
    }

    const std::uint32_t* row_;
    const std::uint32_t factor_;
    const unsigned node_;
    unsigned position_ = 0;

    typename Lanes::Carry carry_{};
    Word high_{}, low_{}, marks_{};
};

// The anchor at one place, as the tables know it.
template <class Lanes>
class Origin {
public:
    ISOFORGE_KERNEL Origin(const Tables& tables, SweepTask task, WordPlace place)
        : tables_(tables),
          head_(task.head),
          seed_(task.group * Lanes::count + place.lane),
          node_(place.node) {}

    ISOFORGE_KERNEL Size size() const {
        return tables_.head_sizes[head_] + tables_.seed_sizes[seed_] + tables_.nodes[node_].size;
    }

    ISOFORGE_KERNEL Suspect member(unsigned multiplier, unsigned divisor) const {
        return {divisor, multiplier, node_, tables_.seed_indices[seed_], head_};
    }

private:
    const Tables& tables_;
    unsigned head_, seed_, node_;
};

}  // namespace isoforge::search
