// Two ways for a group of threads to divide by R = 2^(32 * words * threads) modulo p. Each takes a thread's
// shares of the low and of the high half of c < pR, and gives (c + qp) / R, which is below 2p.
#pragma once

#include "cuda/batch/device/group.cuh"
#include "cuda/batch/device/product.cuh"

namespace isoforge::gpu {

template <int words>
struct Quotient {
    Words<words> share;
    Word carry;  // out of the whole value
};

// For any p. Each round clears the first thread's words, and moves every share down by one thread. A thread's
// carry belongs to its own high half in the next round, so it crosses to the neighbour only at the end.
template <int words>
class WordByWord {
public:
    static constexpr int threads = 0;  // any number

    ISOFORGE_DEVICE WordByWord(const Group& /*group*/, const Words<words>& p, Word inverse)
        : p_(p), inverse_(inverse) {}

    ISOFORGE_DEVICE Quotient<words> divide(const Group& group, const Words<2 * words>& c) const {
        Words<words> sum = low_half(c);
        Word carry = 0;
#pragma unroll 1
        for (int round = 0; round < group.size; ++round) {
            Columns<2 * words> columns(sum);
            Words<words> passed_down;
#pragma unroll
            for (int i = 0; i < words; ++i) {
                if (i > 0) columns.merge(i);
                columns.add_row(i, p_, group.from(0, columns.at(i) * inverse_), 1);
                // The last thread reads from the first, whose low words are now zero.
                passed_down[i] = group.from(group.rank + 1, columns.at(i));
            }
            sum = columns.template total<words>();
            carry = add_to(sum, passed_down, carry);
        }
        group.pass_up(sum, carry);
        carry = group.add(sum, high_half(c));
        return {sum, carry};
    }

private:
    Words<words> p_;
    Word inverse_;
};

ISOFORGE_DEVICE constexpr int greatest_divisor(int n, int most) {
    while (n % most != 0) --most;
    return most;
}

// For p + 1 = m * 2^(32 * shift). The words of m would lie in the last threads alone, so they are dealt out
// again, `share` to each, and c goes to shared memory, where a thread can reach any column. An odd share
// keeps the threads in different banks.
template <int words, int group_threads, int shift, int share>
class LargeSteps {
public:
    static constexpr int threads = group_threads;

    ISOFORGE_DEVICE LargeSteps(const Group& group, const Words<words>& p, Word /*inverse*/) {
        spread(group, join(p, Words<words>{}));
        multiplier_ = get<share>(shift + group.rank * share);
        if (group.rank == 0) ++multiplier_[0];
    }

    ISOFORGE_DEVICE Quotient<words> divide(const Group& group, const Words<2 * words>& c) const {
        spread(group, c);
        // A thread adds its low words to the columns, and keeps its high words for its own next round.
        const int offset = shift + group.rank * share;
        Words<share> kept{};
#pragma unroll 1
        for (int row = 0; row < length; row += rows) {
            auto sum = schoolbook(multiplier_, get<rows>(row), kept);
            add_to(sum, get<rows>(row + offset));
            put(row + offset, sum.template slice<0, rows>());
            kept = sum.template slice<rows, share>();
            __syncwarp();
        }

        // What was kept belongs `length` columns higher, and goes back to equal shares by way of the low
        // half.
        Words<words> high = get<words>(length + group.rank * words);
        Word carry = column(2 * length);
        put(group.rank * words, Words<words>{});
        __syncwarp();
        put(offset, kept);
        __syncwarp();
        if constexpr (shift + threads * share > length) carry |= column(length);
        carry |= group.add(high, get<words>(group.rank * words));
        return {high, carry};
    }

private:
    static constexpr int length = words * threads;
    static_assert(shift + threads * share <= length + 2 * threads);

    // In a round: their quotient words must be final, and no two threads may add to one column.
    static constexpr int rows = greatest_divisor(length, share < shift ? share : shift);

    ISOFORGE_DEVICE static Word& column(int index) {
        __shared__ Word
            columns[block_threads / warp_threads][2 * length + 2 * threads][warp_threads / threads];
        return columns[threadIdx.x / warp_threads][index][lane() / threads];
    }

    template <int size>
    ISOFORGE_DEVICE static void put(int first, const Words<size>& x) {
#pragma unroll
        for (int i = 0; i < size; ++i) column(first + i) = x[i];
    }

    template <int size>
    ISOFORGE_DEVICE static Words<size> get(int first) {
        Words<size> x;
#pragma unroll
        for (int i = 0; i < size; ++i) x[i] = column(first + i);
        return x;
    }

    ISOFORGE_DEVICE static void spread(const Group& group, const Words<2 * words>& c) {
        __syncwarp();
        put(group.rank * words, low_half(c));
        put(length + group.rank * words, high_half(c));
        put(2 * length + 2 * group.rank, Words<2>{});
        __syncwarp();
    }

    Words<share> multiplier_;
};

}  // namespace isoforge::gpu
