// Integers in registers, and the PTX carry chains that add them.
#pragma once

#include "cuda/batch/device/arguments.hpp"

#define ISOFORGE_DEVICE __device__ __forceinline__

namespace isoforge::gpu {

// Index it only in unrolled loops, or it leaves the registers.
template <int size>
struct Words {
    static constexpr int word_count = size;
    Word at[size];

    ISOFORGE_DEVICE Word& operator[](int i) { return at[i]; }
    ISOFORGE_DEVICE const Word& operator[](int i) const { return at[i]; }

    // Words past the end read as zero.
    template <int first, int length>
    ISOFORGE_DEVICE Words<length> slice() const {
        Words<length> part{};
#pragma unroll
        for (int i = 0; i < length && first + i < size; ++i) part[i] = at[first + i];
        return part;
    }
};

template <int size>
ISOFORGE_DEVICE Words<size / 2> low_half(const Words<size>& x) {
    return x.template slice<0, size / 2>();
}

template <int size>
ISOFORGE_DEVICE Words<size / 2> high_half(const Words<size>& x) {
    return x.template slice<size / 2, size / 2>();
}

template <int size, int length>
ISOFORGE_DEVICE Words<size + length> join(const Words<size>& low, const Words<length>& high) {
    auto whole = low.template slice<0, size + length>();
#pragma unroll
    for (int i = 0; i < length; ++i) whole[size + i] = high[i];
    return whole;
}

// Additions linked by the carry flag. There is one flag, so a chain must end before the next is constructed.
class Carry {
public:
    // From a carry of 0 or 1. ptxas folds a constant away, while a test for the first link in every addition
    // would double the time that nvcc takes.
    ISOFORGE_DEVICE explicit Carry(Word bit = 0) { asm volatile("add.cc.u32 %0, %0, -1;" : "+r"(bit)); }

    ISOFORGE_DEVICE Word add(Word a, Word b) {
        asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
        return a;
    }

    // (high, low) += a * b, which ptxas makes a single IMAD.WIDE.
    ISOFORGE_DEVICE void multiply_add(Word& low, Word& high, Word a, Word b) {
        asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                     : "+r"(low), "+r"(high)
                     : "r"(a), "r"(b));
    }
};

// x += y * 2^(32 * offset); returns the carry out of x.
template <int offset = 0, int size, int length>
ISOFORGE_DEVICE Word add_to(Words<size>& x, const Words<length>& y, Word carry_in = 0) {
    Carry carry(carry_in);
#pragma unroll
    for (int i = offset; i < size; ++i) x[i] = carry.add(x[i], i - offset < length ? y[i - offset] : 0);
    return carry.add(0, 0);
}

// x -= y; returns all ones if that borrows, else zero.
template <int size, int length>
ISOFORGE_DEVICE Word subtract_from(Words<size>& x, const Words<length>& y) {
    asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(x[0]) : "r"(y[0]));
#pragma unroll
    for (int i = 1; i < size; ++i) {
        asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(x[i]) : "r"(i < length ? y[i] : 0));
    }
    Word borrow;
    asm volatile("subc.u32 %0, 0, 0;" : "=r"(borrow));
    return borrow;
}

// x += y * 2^(32 * offset) unless `condition` is zero. Predicates cost nothing, where a mask would double the
// work. Use it only in the middle of straight code: at the end of a block, ptxas makes a branch of it.
template <int offset = 0, int size, int length>
ISOFORGE_DEVICE void add_if(Word condition, Words<size>& x, const Words<length>& y) {
    asm volatile("{ .reg .pred on; setp.ne.u32 on, %2, 0; @on add.cc.u32 %0, %0, %1;"
                 : "+r"(x[offset])
                 : "r"(y[0]), "r"(condition));
#pragma unroll
    for (int i = 1; offset + i < size; ++i) {
        asm volatile("@on addc.cc.u32 %0, %0, %1;" : "+r"(x[offset + i]) : "r"(i < length ? y[i] : 0));
    }
    asm volatile("}");
}

template <int size>
ISOFORGE_DEVICE Words<size> select(bool first, Words<size> a, const Words<size>& b) {
#pragma unroll
    for (int i = 0; i < size; ++i) a[i] = first ? a[i] : b[i];
    return a;
}

}  // namespace isoforge::gpu
