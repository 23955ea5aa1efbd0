// A warp as the Lanes of host/finder/search/kernel/walk.hpp. A block is a column of at most `block_warps`
// warps. Where that is one, the compiler knows that all which follows from the block's index is uniform.
#pragma once

#include <array>
#include <cstdint>

#include "host/finder/search/kernel/box_tests.hpp"

namespace isoforge::search {

// Leaves room for 32 blocks of one warp on a multiprocessor. ptxas refuses that as a launch bound for the
// GPUs that hold fewer blocks.
inline constexpr int warp_registers = 64;

// Counts every suspect, also those that no longer fit, so that the host knows to try again.
template <class Suspect>
struct SuspectBuffer {
    Suspect* suspects;
    unsigned long long* count;
    std::size_t capacity;

    __device__ void add(Suspect suspect) const {
        const unsigned long long place = atomicAdd(count, 1);
        if (place < capacity) suspects[place] = suspect;
    }
};

template <class Suspect, unsigned block_warps = 1>
struct Warp : PlainBoxTests {
    static constexpr unsigned count = 32;
    static constexpr unsigned all_lanes = 0xffff'ffff;
    using Word = std::uint32_t;
    using Carry = std::uint32_t;
    using Mask = bool;
    using Sink = SuspectBuffer<Suspect>;

    __device__ static unsigned index_in_block() { return block_warps == 1 ? 0 : threadIdx.y; }

    template <class T>
    __device__ static T* own(T* rows) {
        return rows + threadIdx.x;
    }
    template <class Function>
    __device__ static Word gather(Function word_of_lane) {
        return word_of_lane(threadIdx.x);
    }
    __device__ static Word load(const std::uint32_t* row) { return *row; }
    __device__ static void store(std::uint32_t* row, Word x) { *row = x; }
    __device__ static Word in_lane(Word x, unsigned /*lane*/) { return x; }
    __device__ static Word look_up(const std::uint32_t* table, Word index) { return table[index]; }

    __device__ static Word mul_add(Word x, std::uint32_t k, Word y, Carry& carry) {
        const std::uint64_t sum = std::uint64_t{x} * k + y + carry;
        carry = static_cast<Carry>(sum >> 32);
        return static_cast<Word>(sum);
    }
    __device__ static Word mul_add(Word x, std::uint32_t k, Carry& carry) {
        Word low = 0;
        asm("mad.lo.cc.u32 %0, %2, %3, %1;\n\tmadc.hi.u32 %1, %2, %3, 0;"
            : "=&r"(low), "+r"(carry)
            : "r"(x), "r"(k));
        return low;
    }

    __device__ static Word high_of_sum(Word x, std::uint32_t k, Word y, std::uint32_t l) {
        return (std::uint64_t{x} * k + std::uint64_t{y} * l) >> 32;
    }
    __device__ static Word high_of_product(Word high, Word low, std::uint32_t k, std::uint32_t addend) {
        Word carried = 0;
        asm("mad.hi.u32 %0, %1, %2, %3;" : "=r"(carried) : "r"(low), "r"(k), "r"(addend));
        return high * k + carried;
    }
    __device__ static Word plus(Word x, std::uint32_t k) { return x + k; }
    __device__ static Word times(Word x, std::uint32_t k) { return x * k; }
    __device__ static Word shift_in(Word high, Word low, unsigned bits) {
        return __funnelshift_l(low, high, bits);
    }
    __device__ static Word min(Word x, Word y) { return ::min(static_cast<int>(x), static_cast<int>(y)); }

    __device__ static std::int32_t least(Word x) {
        for (unsigned distance = count / 2; distance > 0; distance /= 2)
            x = min(x, __shfl_xor_sync(all_lanes, x, static_cast<int>(distance)));
        return static_cast<std::int32_t>(x);
    }

    __device__ static Mask less(Word x, std::int32_t k) { return static_cast<std::int32_t>(x) < k; }
    __device__ static Mask either(Mask a, Mask b) { return a | b; }
    __device__ static Word mark(Word marks, Mask mask) { return 2 * marks + (mask ? 1 : 0); }

    __device__ static unsigned lowest_bit(unsigned bits) { return __ffs(static_cast<int>(bits)) - 1; }

    using Real = double;
    static constexpr unsigned reals_in_word = 1;

    __device__ static std::array<Real, 1> to_reals(Word x) {
        return {static_cast<Real>(static_cast<int>(x))};
    }
    __device__ static Word to_word(const std::array<Real, 1>& r) { return __double2int_rz(r[0]); }
    __device__ static Real rough_quotient(Real r, Real s, double least) {
        return fabs(s) < least ? 0 : rintf(__fdividef(static_cast<float>(r), static_cast<float>(s)));
    }
    __device__ static bool any_both_reach(Real r, Real s, double least) {
        return __any_sync(all_lanes, fabs(r) >= least && fabs(s) >= least) != 0;
    }

    // A few lanes at a time have a survivor. They wait in shared memory until they fill a warp.
    template <class Entry>
    class Queue {
    public:
        template <class Take, class Examine>
        __device__ __forceinline__ void sift(Word marks, Take take, Examine examine) {
            while (const unsigned marked = __ballot_sync(all_lanes, marks != 0)) {
                if (marks != 0) {
                    const unsigned before = __popc(marked & ((1U << threadIdx.x) - 1));
                    entries()[size_ + before] = take(threadIdx.x, lowest_bit(marks));
                }
                marks &= marks - 1;
                size_ += __popc(marked);
                if (size_ >= count) examine_last(count, examine);
            }
        }

        template <class Examine>
        __device__ __forceinline__ void drain(Examine examine) {
            if (size_ > 0) examine_last(size_, examine);
        }

    private:
        __device__ static Entry* entries() {
            __shared__ Entry waiting[block_warps][2 * count];
            return waiting[index_in_block()];
        }

        template <class Examine>
        __device__ __forceinline__ void examine_last(unsigned some, Examine examine) {
            size_ -= some;
            __syncwarp();
            if (threadIdx.x < some) examine(Entry(entries()[size_ + threadIdx.x]));
            __syncwarp();
        }

        unsigned size_ = 0;
    };
};

}  // namespace isoforge::search
