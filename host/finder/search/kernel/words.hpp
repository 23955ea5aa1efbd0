// What the tests share: stepping through the interior words of a number, and naming a suspect.
#pragma once

#include "host/finder/search/kernel/walk.hpp"

namespace isoforge::search {

// Added to a word, it turns unsigned order into signed, which vector units compare in one instruction.
inline constexpr std::uint32_t sign_bit = 0x8000'0000;

// The place of one word of one lane's anchor.
struct WordPlace {
    std::uint32_t node_and_lane, position;

    static constexpr WordPlace of(unsigned node, unsigned position, unsigned lane) {
        return {node * warp_lanes + lane, position};
    }
    constexpr unsigned node() const { return node_and_lane / warp_lanes; }
    constexpr unsigned lane() const { return node_and_lane % warp_lanes; }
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

    // The 64 bits that start at the top of a word.
    struct Window {
        Word high, low;
    };

    ISOFORGE_KERNEL WordScan(const Anchor& anchor, std::uint32_t factor)
        : row_(Lanes::own(anchor.rows)), factor_(factor), node_(anchor.node) {
        next();  // the lowest word is odd
    }

    ISOFORGE_KERNEL unsigned position() const { return position_; }

    ISOFORGE_KERNEL Window next() {
        const Window window = next_window();
        ++position_;
        return window;
    }

    // Goes on to position `stop`. passes(x) sees the window of each word.
    template <class Passes>
    ISOFORGE_KERNEL void mark_until(unsigned stop, Passes passes) {
        ISOFORGE_ROLLED
        while (position_ < stop) marks_ = Lanes::mark(marks_, passes(next()));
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
                    return take(WordPlace::of(node_, position_ - 1 - bit, lane));
                },
                examine);
        }
    }

private:
    ISOFORGE_KERNEL void read_row() {
        lowest_ = low_;
        low_ = high_;
        high_ = Lanes::mul_add(Lanes::load(row_), factor_, carry_);
        row_ += Lanes::count;
    }

    ISOFORGE_KERNEL Window next_window() {
        if constexpr (word_bits >= 32) {
            if constexpr (word_bits == 64) read_row();
            read_row();
            return {high_, low_};
        } else {
            const unsigned offset = position_ * word_bits % 32;
            if (offset == 0) read_row();
            const unsigned shift = 32 - word_bits - offset;
            return {Lanes::shift_in(high_, low_, shift), Lanes::shift_in(low_, lowest_, shift)};
        }
    }

    const std::uint32_t* row_;
    const std::uint32_t factor_;
    const unsigned node_;
    unsigned position_ = 0;

    typename Lanes::Carry carry_{};
    Word high_{}, low_{}, lowest_{}, marks_{};
};

// The anchor at one place, as the tables know it.
template <class Lanes>
class Origin {
public:
    ISOFORGE_KERNEL Origin(const Tables& tables, SweepTask task, WordPlace place)
        : tables_(tables),
          head_(task.head),
          seed_(task.group * Lanes::count + place.lane()),
          node_(place.node()) {}

    ISOFORGE_KERNEL Size size() const {
        return tables_.lift.lifted(tables_.head_sizes[head_] + tables_.seed_sizes[seed_]) +
               tables_.nodes[node_].size;
    }

    ISOFORGE_KERNEL Suspect member(unsigned multiplier, unsigned divisor) const {
        return {divisor, multiplier, node_, tables_.seed_indices[seed_], head_};
    }

private:
    const Tables& tables_;
    unsigned head_, seed_, node_;
};

}  // namespace isoforge::search
