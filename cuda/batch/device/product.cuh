// Double-width products of integers in one thread's registers.
#pragma once

#include "cuda/batch/device/carry.cuh"

namespace isoforge::gpu {

inline constexpr int no_carry = -1;

// A sum of word products. The multiplier adds into an aligned pair of registers, so products that start in
// even and in odd columns are summed apart, and each costs one instruction until the two halves are merged
// (Emmart, Luitjens, Weems and Woolley, "Optimizing modular multiplication for NVIDIA's Maxwell GPUs").
//
// All the additions form one carry chain, although no carry leaves a row. Given separate chains, ptxas
// overlaps more of them than it has predicates for, and spills those. So use no other chain before total().
template <int size>
class Columns {
public:
    Columns() = default;

    template <int length>
    ISOFORGE_DEVICE explicit Columns(const Words<length>& start, Carry chain = Carry())
        : half_{start.template slice<0, size>(), {}}, carry_(chain) {}

    // Adds x * y at `column`. The whole sum must then fit below column + length + 1. The carry of the last
    // merge, if that came just before, enters at column + entry. Bit j of `zeros` says that x[j] is zero.
    template <Word zeros = 0, int length>
    ISOFORGE_DEVICE void add_row(int column, const Words<length>& x, Word y, int entry = no_carry) {
        constexpr int last = (length - 1) % 2;
#pragma unroll
        for (int pass = 0; pass < 2; ++pass) {
            const int parity = (entry == no_carry ? last : entry) ^ pass;
            Words<size>& sum = half_[(column + parity) % 2];
#pragma unroll
            for (int j = parity; j < length; j += 2) {
                if (zeros == 0 || (zeros >> j & 1) == 0) {
                    carry_.multiply_add(sum[column + j], sum[column + j + 1], x[j], y);
                } else {
                    sum[column + j] = carry_.add(sum[column + j], 0);
                    sum[column + j + 1] = carry_.add(sum[column + j + 1], 0);
                }
            }
            // The shorter half ends one column lower, and its carry goes to the top word of the longer.
            Word& top = half_[(column + last) % 2][column + length];
            if (parity != last && (length > 1 || pass == 0)) top = carry_.add(top, 0);
        }
    }

    // Gathers both halves of a column in the one whose products start there. Its carry must go on to the next
    // column, by another merge or by a row.
    ISOFORGE_DEVICE Word merge(int column) {
        Word& other = half_[1 - column % 2][column];
        at(column) = carry_.add(at(column), other);
        other = 0;
        return at(column);
    }

    // A merged column, or column 0.
    ISOFORGE_DEVICE Word& at(int column) { return half_[column % 2][column]; }

    // A column of the starting value that no row has reached.
    ISOFORGE_DEVICE Word untouched(int column) const { return half_[0][column]; }

    // The sum from column `first` up. Lower columns must owe it no carry.
    template <int first>
    ISOFORGE_DEVICE Words<size - first> total() {
        Words<size - first> sum;
#pragma unroll
        for (int i = first; i < size; ++i) sum[i - first] = i == 0 ? at(0) : merge(i);
        return sum;
    }

private:
    Words<size> half_[2] = {};
    Carry carry_;
};

// a * b + c, in size * rows word products.
template <int size, int rows>
ISOFORGE_DEVICE Words<size + rows> schoolbook(const Words<size>& a, const Words<rows>& b,
                                              const Words<size>& c = {}, Carry chain = Carry()) {
    Columns<size + rows> sum(c, chain);
#pragma unroll
    for (int i = 0; i < rows; ++i) sum.add_row(i, a, b[i]);
    return sum.template total<0>();
}

// a * b, in three products of half the size.
template <int size>
ISOFORGE_DEVICE Words<2 * size> karatsuba(const Words<size>& a, const Words<size>& b) {
    constexpr int low = (size + 1) / 2;
    constexpr int high = size - low;
    const auto a0 = a.template slice<0, low>();
    const auto b0 = b.template slice<0, low>();
    const auto a1 = a.template slice<low, high>();
    const auto b1 = b.template slice<low, high>();

    auto a_sum = a0;
    auto b_sum = b0;
    const Word a_carry = add_to(a_sum, a1);
    const Word b_carry = add_to(b_sum, b1);
    auto middle = schoolbook(a_sum, b_sum).template slice<0, 2 * low + 1>();
    middle[2 * low] = a_carry & b_carry;
    add_if<low>(b_carry, middle, a_sum);
    add_if<low>(a_carry, middle, b_sum);

    // Given a chain each, ptxas runs these two at once. That saves a few additions, but wide ones spill.
    const Carry chain;
    const auto bottom = schoolbook(a0, b0, {}, chain);
    const auto top = schoolbook(a1, b1, {}, size > 24 ? chain : Carry());
    subtract_from(middle, bottom);
    subtract_from(middle, top);

    auto product = join(bottom, top);
    add_to<low>(product, middle);
    return product;
}

// Adds each b[i] * a[j] with first <= i < j.
template <int first = 0, int size>
ISOFORGE_DEVICE void add_cross_products(Columns<2 * size>& sum, const Words<size>& a, const Words<size>& b) {
    if constexpr (first + 1 < size) {
        sum.add_row(2 * first + 1, a.template slice<first + 1, size - first - 1>(), b[first]);
        add_cross_products<first + 1>(sum, a, b);
    }
}

// Each b[i] * a[i], and twice each b[i] * a[j] with i < j: size * (size + 1) / 2 word products. For b = a it
// is a^2, and it is never more than the square of all ones.
template <int size>
ISOFORGE_DEVICE Words<2 * size> doubled_triangle(const Words<size>& a, const Words<size>& b) {
    Columns<2 * size> cross;
    add_cross_products(cross, a, b);
    auto square = cross.template total<0>();
#pragma unroll
    for (int i = 2 * size - 1; i > 0; --i) square[i] = __funnelshift_l(square[i - 1], square[i], 1);

    Carry carry;
#pragma unroll
    for (int i = 0; i < size; ++i) carry.multiply_add(square[2 * i], square[2 * i + 1], a[i], b[i]);
    return square;
}

}  // namespace isoforge::gpu
