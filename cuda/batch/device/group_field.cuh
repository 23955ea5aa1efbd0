// Montgomery arithmetic with a value shared by a group of threads, for primes too wide for one thread's
// registers. Each thread holds `words` words, and R = 2^(32 * words * threads). Values are always below p.
#pragma once

#include "cuda/batch/device/group_reduction.cuh"

namespace isoforge::gpu {

template <int words, class Reduction = WordByWord<words>>
class GroupField {
public:
    using Element = Words<words>;
    using Wide = Words<2 * words>;  // a share of the low half, and one of the high half
    static constexpr bool has_spare_bit = false;

    ISOFORGE_DEVICE explicit GroupField(const Modulus& modulus)
        : group_(Reduction::threads != 0 ? Reduction::threads : modulus.group),
          p_(load<Element>(modulus.tile + 2 * lane())),
          reduction_(group_, p_, modulus.inverse) {}

    ISOFORGE_DEVICE Element add(Element a, const Element& b) const {
        const Word carry = group_.add(a, b);
        return subtract_p_if_needed(a, carry);
    }

    ISOFORGE_DEVICE Element subtract(Element a, const Element& b, Word borrow = 0) const {
        borrow = group_.subtract(a, b, borrow);
        group_.add(a, select(borrow != 0, p_, {}));
        return a;
    }

    ISOFORGE_DEVICE Element multiply(const Element& a, const Element& b) const {
        return reduce(multiply_wide(a, b));
    }

    // Any two shares meet twice, once in each order. So each meeting makes half of their word products and
    // doubles them, and every thread has the same work.
    ISOFORGE_DEVICE Element square(const Element& a) const {
        return reduce(in_rounds(a, [&a](const Element& share, const Element& sum) {
            Wide product = doubled_triangle(a, share);
            add_to(product, sum);
            return product;
        }));
    }

    ISOFORGE_DEVICE Element tighten(const Element& a) const { return a; }

    ISOFORGE_DEVICE Wide multiply_wide(const Element& a, const Element& b) const {
        return in_rounds(
            b, [&a](const Element& share, const Element& sum) { return schoolbook(a, share, sum); });
    }

    // a - b mod pR, for both below pR.
    ISOFORGE_DEVICE Wide subtract_wide(const Wide& a, const Wide& b) const {
        Element low = low_half(a);
        const Word borrow = group_.subtract(low, low_half(b));
        return join(low, subtract(high_half(a), high_half(b), borrow));
    }

    // c / R mod p, for c < pR.
    ISOFORGE_DEVICE Element reduce(const Wide& c) const {
        const Quotient<words> quotient = reduction_.divide(group_, c);
        return subtract_p_if_needed(quotient.share, quotient.carry);
    }

private:
    // Each round takes one thread's share of b into the sum, by multiply_add(share, sum), and moves every
    // share of the sum down by one thread. What leaves the first thread is finished, and takes that share's
    // place.
    template <class MultiplyAdd>
    ISOFORGE_DEVICE Wide in_rounds(Element b, const MultiplyAdd& multiply_add) const {
        Element sum{};
        Word carry = 0;
#pragma unroll 1
        for (int round = 0; round < group_.size; ++round) {
            const Wide product = multiply_add(group_.from(round, b), sum);
            b = select(group_.rank == round, group_.from(0, low_half(product)), b);
            const Element passed_down = group_.from(group_.rank + 1, low_half(product));
            sum = high_half(product);
            carry = add_to(sum, select(group_.rank + 1 < group_.size, passed_down, {}), carry);
        }
        group_.pass_up(sum, carry);
        return join(b, sum);
    }

    ISOFORGE_DEVICE Element subtract_p_if_needed(const Element& a, Word carry) const {
        Element less = a;
        const Word borrow = group_.subtract(less, p_);
        return select(borrow > carry, a, less);
    }

    Group group_;
    Element p_;
    Reduction reduction_;
};

}  // namespace isoforge::gpu
