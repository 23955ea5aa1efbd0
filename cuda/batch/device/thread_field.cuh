// Montgomery arithmetic with a whole value in one thread, and R = 2^(32 * words).
#pragma once

#include "cuda/batch/device/product.cuh"

namespace isoforge::gpu {

// On sm_90 a word product holds the multiplier for four cycles, and additions run beside it. Below this size,
// the additions of a Karatsuba step would take a product past one and a half instructions for each that it
// needs.
inline constexpr int karatsuba_words = 16;

// The defaults suit any p < R. The other parameters say what is known of p, as in its ReductionPlan:
//   spare_bits  p < R / 2^spare_bits
//   shift       the lowest `shift` words of p are all ones
//   zeros       bit j is set if word j of the multiplier, (p + 1) >> (32 * shift) or else p, is zero
template <int words, int spare_bits = 0, int shift = 0, Word zeros = 0>
class ThreadField {
public:
    using Element = Words<words>;
    using Wide = Words<2 * words>;
    static constexpr bool has_spare_bit = spare_bits % word_bits != 0;  // 2p has no more words than p

    ISOFORGE_DEVICE explicit ThreadField(const Modulus& modulus) : inverse_(modulus.inverse) {
#pragma unroll
        for (int i = 0; i < words; ++i) p_[i] = modulus.words[i];
    }

    // These two take and return values below p.
    ISOFORGE_DEVICE Element add(Element a, const Element& b) const {
        const Word carry = add_to(a, b);
        return subtract_p_if_needed(a, carry);
    }

    ISOFORGE_DEVICE Element subtract(Element a, const Element& b) const {
        const Word borrow = subtract_from(a, b);
        add_to(a, select(borrow != 0, p_, {}));
        return a;
    }

    // With two spare bits, products take and return values below 2p, which `tighten` brings below p.
    ISOFORGE_DEVICE Element multiply(const Element& a, const Element& b) const {
        if constexpr (has_spare_bit && shift == 0 && used_words == words && words < karatsuba_words) {
            // A spare bit lets the rows of the product and of the reduction share one sum.
            Columns<2 * words> sum;
#pragma unroll
            for (int i = 0; i < words; ++i) {
                if (i > 0) sum.merge(i);
                sum.add_row(i, a, b[i], 1);
                sum.template add_row<zeros>(i, p_, sum.at(i) * inverse_);
            }
            return settle(sum.template total<words>(), 0);
        } else {
            return reduce(multiply_wide(a, b));
        }
    }

    ISOFORGE_DEVICE Element square(const Element& a) const {
        return reduce(doubled_triangle(used(a), used(a)).template slice<0, 2 * words>());
    }

    ISOFORGE_DEVICE Element tighten(const Element& a) const {
        return is_loose ? subtract_p_if_needed(a, 0) : a;
    }

    ISOFORGE_DEVICE Wide multiply_wide(const Element& a, const Element& b) const {
        if constexpr (words >= karatsuba_words) {
            return karatsuba(used(a), used(b)).template slice<0, 2 * words>();
        } else {
            return schoolbook(used(a), used(b)).template slice<0, 2 * words>();
        }
    }

    // a - b mod pR, for both below pR.
    ISOFORGE_DEVICE Wide subtract_wide(Wide a, const Wide& b) const {
        const Word borrow = subtract_from(a, b);
        add_to<words>(a, select(borrow != 0, p_, {}));
        return a;
    }

    // c / R mod p, for c < pR. The result is as loose as a product's.
    ISOFORGE_DEVICE Element reduce(const Wide& c) const {
        Columns<2 * words> sum(c.template slice<0, words>());
        if constexpr (shift == 0) {
            clear_word_by_word(sum);
        } else {
            clear_in_large_steps(sum);
        }
        Element result = sum.template total<words>();
        const Word carry = add_to(result, c.template slice<words, words>());
        return settle(result, carry);
    }

private:
    static constexpr bool is_loose = has_spare_bit && spare_bits >= 2;
    static constexpr int used_words = words - spare_bits / word_bits;

    ISOFORGE_DEVICE static Words<used_words> used(const Element& a) {
        return a.template slice<0, used_words>();
    }

    // A word of padding at the top of p must carry in the first row. After that, a spare bit leaves it room.
    template <int length>
    ISOFORGE_DEVICE static void add_multiple(Columns<2 * words>& sum, int row,
                                             const Words<length>& multiplier, Word q, int entry) {
        constexpr int padding = has_spare_bit ? words - used_words : 0;
        if (row == 0) {
            sum.template add_row<zeros>(shift, multiplier, q, entry);
        } else {
            sum.template add_row<zeros>(row + shift, multiplier.template slice<0, length - padding>(), q,
                                        entry);
        }
    }

    ISOFORGE_DEVICE void clear_word_by_word(Columns<2 * words>& sum) const {
#pragma unroll
        for (int i = 0; i < words; ++i) {
            if (i > 0) sum.merge(i);
            add_multiple(sum, i, p_, sum.at(i) * inverse_, 1);
        }
    }

    // The next `shift` columns are their own quotient words. The carry from merging them lands just where
    // the first of their rows begins. The short step goes first, when there is nothing to merge.
    ISOFORGE_DEVICE void clear_in_large_steps(Columns<2 * words>& sum) const {
        constexpr int first_step = (words - 1) % shift + 1;
        auto multiplier = p_.template slice<shift, words - shift>();
        ++multiplier[0];
#pragma unroll
        for (int i = 0; i < words; ++i) {
            const bool begins_step = i >= first_step && (i - first_step) % shift == 0;
#pragma unroll
            for (int j = 0; j < shift; ++j) {
                if (begins_step && i + j >= shift) sum.merge(i + j);
            }
            const Word q = i < shift ? sum.untouched(i) : sum.at(i);
            add_multiple(sum, i, multiplier, q, begins_step ? 0 : no_carry);
        }
    }

    ISOFORGE_DEVICE Element settle(const Element& a, Word carry) const {
        return is_loose ? a : subtract_p_if_needed(a, carry);
    }

    // For carry * R + a below 2p.
    ISOFORGE_DEVICE Element subtract_p_if_needed(const Element& a, Word carry) const {
        Element less = a;
        const Word borrow = subtract_from(less, p_);
        return select(borrow != 0 && (has_spare_bit || carry == 0), a, less);
    }

    Element p_;
    Word inverse_;
};

}  // namespace isoforge::gpu
