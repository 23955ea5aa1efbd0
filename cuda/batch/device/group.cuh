// Integers shared by a group of threads, the first thread holding the lowest words. A whole warp must make
// each call together.
#pragma once

#include "cuda/batch/device/tile.cuh"

namespace isoforge::gpu {

class Group {
public:
    ISOFORGE_DEVICE explicit Group(int threads) : size(threads), rank(lane() & (threads - 1)) {}

    // What the thread of another rank holds. Ranks wrap round.
    ISOFORGE_DEVICE Word from(int other, Word word) const {
        return __shfl_sync(whole_warp, word, other, size);
    }

    template <int words>
    ISOFORGE_DEVICE Words<words> from(int other, Words<words> x) const {
#pragma unroll
        for (int i = 0; i < words; ++i) x[i] = from(other, x[i]);
        return x;
    }

    // x += y; returns the carry, 0 or 1, to every thread.
    template <int words, int length>
    ISOFORGE_DEVICE Word add(Words<words>& x, const Words<length>& y) const {
        const Word carry = add_to(x, y);
        const Count carries = look_ahead(carry != 0, all_words_are(x, ~0U), 0);
        add_to(x, Words<1>{static_cast<Word>(carries >> rank & 1)});
        return static_cast<Word>(carries >> size);
    }

    // x -= y + borrow_in; returns the borrow, 0 or 1, to every thread.
    template <int words>
    ISOFORGE_DEVICE Word subtract(Words<words>& x, const Words<words>& y, Word borrow_in = 0) const {
        const Word borrow = subtract_from(x, y);
        const Count borrows = look_ahead(borrow != 0, all_words_are(x, 0), borrow_in);
        subtract_from(x, Words<1>{static_cast<Word>(borrows >> rank & 1)});
        return static_cast<Word>(borrows >> size);
    }

    // Adds the carry out of each thread's words to the next thread's. The last must have none.
    template <int words>
    ISOFORGE_DEVICE void pass_up(Words<words>& x, Word carry) const {
        add(x, Words<1>{from(rank + size - 1, carry)});
    }

    const int size;  // a power of two
    const int rank;

private:
    static constexpr unsigned whole_warp = ~0U;

    // Bit r is the carry into rank r, and bit `size` the carry out of the value: one addition looks ahead.
    ISOFORGE_DEVICE Count look_ahead(bool generates, bool propagates, Word carry_in) const {
        const auto votes = [this](bool vote) {
            return Count{__ballot_sync(whole_warp, vote) >> (lane() - rank)} & ((Count{1} << size) - 1);
        };
        const Count passing = votes(propagates);
        return ((votes(generates) << 1 | carry_in) + passing) ^ passing;
    }

    template <int words>
    ISOFORGE_DEVICE static bool all_words_are(const Words<words>& x, Word word) {
        Word difference = 0;
#pragma unroll
        for (int i = 0; i < words; ++i) difference |= x[i] ^ word;
        return difference == 0;
    }
};

}  // namespace isoforge::gpu
