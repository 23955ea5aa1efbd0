// Montgomery arithmetic with a value shared by a group of threads, for primes too wide for one thread's
// registers. Each thread holds `words` words, the first thread the lowest, and R = 2^(32 * words * group).
// Values are always below p. A whole warp must make each call together.
#pragma once

#include "cuda/batch/device/product.cuh"
#include "cuda/batch/device/tile.cuh"

namespace isoforge::gpu {

template <int words>
class GroupField {
public:
    using Element = Words<words>;

    ISOFORGE_DEVICE explicit GroupField(const Modulus& modulus)
        : inverse_(modulus.inverse), group_(modulus.group), rank_(lane() & (modulus.group - 1)) {
        load(p_, modulus.tile, 0);
    }

    ISOFORGE_DEVICE Element add(Element a, const Element& b) const {
        const Word carry = add_across(a, b);
        return subtract_p_if_needed(a, carry);
    }

    ISOFORGE_DEVICE Element subtract(Element a, const Element& b) const {
        const Word borrow = subtract_across(a, b);
        add_across(a, select(borrow != 0, p_, {}));
        return a;
    }

    // Each round adds a times one thread's share of b, clears the first thread's words, and moves every share
    // down by one thread. A thread's two carries belong to its own high half in the next round, so they cross
    // to its neighbour only once, at the end.
    ISOFORGE_DEVICE Element multiply(const Element& a, const Element& b) const {
        Element sum{};
        Word own_carry = 0;
        Word neighbour_carry = 0;
#pragma unroll 1
        for (int round = 0; round < group_; ++round) {
            Element share;
#pragma unroll
            for (int i = 0; i < words; ++i) share[i] = from_rank(round, b[i]);
            const auto product = schoolbook(a, share, sum);

            Columns<2 * words> columns(product.template slice<0, words>());
            Element passed_down;
#pragma unroll
            for (int i = 0; i < words; ++i) {
                if (i > 0) columns.merge(i);
                columns.add_row(i, p_, from_rank(0, columns.at(i) * inverse_), 1);
                // The last thread reads from the first, whose low words are now zero.
                passed_down[i] = from_rank(rank_ + 1, columns.at(i));
            }
            sum = columns.template total<words>();
            own_carry = add_to(sum, product.template slice<words, words>(), Carry(own_carry));
            neighbour_carry = add_to(sum, passed_down, Carry(neighbour_carry));
        }
        const Word below = from_rank(rank_ + group_ - 1, own_carry + neighbour_carry);
        const Word carry = add_across(sum, Words<1>{rank_ == 0 ? 0 : below});
        return subtract_p_if_needed(sum, carry | from_rank(0, below));
    }

    // Skipping half the products would leave half the threads idle, and save no time.
    ISOFORGE_DEVICE Element square(const Element& a) const { return multiply(a, a); }

    ISOFORGE_DEVICE Element tighten(const Element& a) const { return a; }

private:
    static constexpr unsigned whole_warp = ~0U;

    ISOFORGE_DEVICE Word from_rank(int rank, Word word) const {
        return __shfl_sync(whole_warp, word, rank, group_);
    }

    // Bit r is the carry into rank r, and bit `group` the carry out of the value: one addition looks ahead.
    ISOFORGE_DEVICE Count look_ahead(bool generates, bool propagates) const {
        const auto votes = [this](bool vote) {
            return Count{__ballot_sync(whole_warp, vote) >> (lane() - rank_)} & ((Count{1} << group_) - 1);
        };
        const Count passing = votes(propagates);
        return ((votes(generates) << 1) + passing) ^ passing;
    }

    ISOFORGE_DEVICE static bool all_words_are(const Element& x, Word word) {
        Word difference = 0;
#pragma unroll
        for (int i = 0; i < words; ++i) difference |= x[i] ^ word;
        return difference == 0;
    }

    // x += y over the whole group; returns the carry, 0 or 1, to every thread.
    template <int length>
    ISOFORGE_DEVICE Word add_across(Element& x, const Words<length>& y) const {
        const Word carry = add_to(x, y);
        const Count carries = look_ahead(carry != 0, all_words_are(x, ~0U));
        add_to(x, Words<1>{static_cast<Word>(carries >> rank_ & 1)});
        return static_cast<Word>(carries >> group_);
    }

    ISOFORGE_DEVICE Word subtract_across(Element& x, const Element& y) const {
        const Word borrow = subtract_from(x, y);
        const Count borrows = look_ahead(borrow != 0, all_words_are(x, 0));
        subtract_from(x, Words<1>{static_cast<Word>(borrows >> rank_ & 1)});
        return static_cast<Word>(borrows >> group_);
    }

    ISOFORGE_DEVICE Element subtract_p_if_needed(const Element& a, Word carry) const {
        Element less = a;
        const Word borrow = subtract_across(less, p_);
        return select(borrow > carry, a, less);
    }

    Element p_;
    Word inverse_;
    int group_;
    int rank_;
};

}  // namespace isoforge::gpu
