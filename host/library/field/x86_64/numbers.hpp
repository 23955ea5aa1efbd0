// Arithmetic on the numbers of a routine. Each function appends the instructions and returns the result.
// Given `into`, it stores each word there as soon as that is final, which spares long numbers a trip over the
// stack.
#pragma once

#include "host/library/field/x86_64/routine.hpp"
#include "host/library/integer/quotient_estimate.hpp"

namespace isoforge::core::x86_64 {

// Additions or subtractions that hand on one flag. It leaves out those that are known to change nothing.
class FlagChain {
public:
    // `first` starts the chain. For adcx and adox it is the same as `next`, and the flags must be clear.
    FlagChain(Routine& routine, Op first, Op next) : routine_(routine), first_(first), next_(next) {}

    Word operator()(const Word& a, const Word& b);
    [[nodiscard]] bool may_carry() const { return may_carry_; }

private:
    Routine& routine_;
    Op first_;
    Op next_;
    bool may_carry_ = false;
};

// Modulo 2^(64 size). Both leave their carry or borrow in the carry flag, unless b is the constant zero.
Number add(Routine& routine, const Number& a, const Number& b, std::size_t size, const Number& into = {});
Number subtract(Routine& routine, const Number& a, const Number& b, std::size_t size,
                const Number& into = {});

// By the carry flag, which it keeps.
Number select(Routine& routine, const Number& if_carry, const Number& otherwise, const Number& into = {});

// a mod m, for a below 2m. It may have a word more than m.
Number subtract_if_needed(Routine& routine, const Number& a, const Number& m, const Number& into = {});

// a - b, plus m at word `at` if that is negative.
Number subtract_modulo(Routine& routine, const Number& a, const Number& b, const Number& m,
                       std::size_t at = 0, const Number& into = {});

// One row of a product: sum += (x * y + extra) * 2^(64 at), modulo 2^(64 size), where `sum` grows to `size`.
// Low halves ride on the overflow flag and high halves on the carry flag. Constant words 0 and 1 cost no
// product.
void add_row(Routine& routine, Number& sum, std::size_t size, std::size_t at, const Word& x, const Number& y,
             const Word& extra = zero);

// The same for the x that clears sum[at], given inverse = -1 / y[0]. It leaves x as the multiplier.
void add_clearing_row(Routine& routine, Number& sum, std::size_t size, std::size_t at, Limb inverse,
                      const Number& y);

// x * y + addend, modulo 2^(64 size), by rows. The addend has no more words than x.
Number multiply(Routine& routine, const Number& x, const Number& y, std::size_t size,
                const Number& addend = {}, const Number& into = {});

// a^2 in about half the products.
Number square(Routine& routine, const Number& a, const Number& into = {});

// QuotientEstimate::quotient() of the top of t, less `margin`.
Word estimate_quotient(Routine& routine, const QuotientEstimate& estimate, const Number& t, Limb margin = 0);

}  // namespace isoforge::core::x86_64
