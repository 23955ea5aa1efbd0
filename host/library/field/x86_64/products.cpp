#include "host/library/field/x86_64/products.hpp"

#include "host/library/field/x86_64/numbers.hpp"
#include "host/library/field/x86_64/tuning.hpp"

namespace isoforge::core::x86_64 {
namespace {

// The number if the bit is 1, else zero.
Number times_bit(Routine& routine, const Number& number, const Word& bit) {
    routine.emit(Op::add, bit, constant(~Limb{0}));
    return select(routine, number, {});
}

// The product of the high halves, at the top of `outer`. Where they are long and one word short of the low
// halves, padding them costs little and saves generating a second tree of routines.
template <class Call>
Number high_product(Routine& routine, const Number& outer, std::size_t half, Call call) {
    const Number top = slice(outer, 2 * half, outer.size() - 2 * half);
    if (half < tuning::padded_half_limbs || top.size() == 2 * half) return call(top.size() / 2, top);
    return routine.store(top, call(half, {}));
}

// `outer` holds the products of the low and of the high halves. Adds the middle term in its place.
Number add_middle(Routine& routine, const Number& outer, const Number& middle, std::size_t half) {
    const Number upper = slice(outer, half, outer.size() - half);
    add(routine, upper, middle, upper.size(), upper);
    return outer;
}

}  // namespace

// The middle term is (x0 + x1)(y0 + y1) - x0 y0 - x1 y1. Each sum has a carry, which is multiplied by
// selection.
Number ProductRoutines::multiply(Routine& routine, const Number& x, const Number& y, const Number& into) {
    const std::size_t n = x.size();
    if (n < tuning::karatsuba_limbs) return x86_64::multiply(routine, x, y, 2 * n, {}, into);
    const std::size_t h = (n + 1) / 2;
    const Number outer = into.empty() ? routine.reserve_stack(2 * n) : into;

    const Number x_sum = add(routine, slice(x, 0, h), slice(x, h, h), h + 1, routine.reserve_stack(h));
    const Number y_sum = add(routine, slice(y, 0, h), slice(y, h, h), h + 1, routine.reserve_stack(h));
    const Number low = call_multiply(routine, slice(x, 0, h), slice(y, 0, h), slice(outer, 0, 2 * h));
    const Number high = high_product(routine, outer, h, [&](std::size_t size, const Number& to) {
        return call_multiply(routine, slice(x, h, size), slice(y, h, size), to);
    });
    const Number inner = call_multiply(routine, slice(x_sum, 0, h), slice(y_sum, 0, h));

    const Number from_x_carry = times_bit(routine, y_sum, x_sum[h]);
    Number carried = add(routine, from_x_carry, times_bit(routine, slice(x_sum, 0, h), y_sum[h]), h + 1);
    carried.insert(carried.begin(), h, zero);
    const Number whole = add(routine, inner, carried, 2 * h + 1);
    return add_middle(routine, outer,
                      subtract(routine, subtract(routine, whole, low, 2 * h + 1), high, 2 * h + 1), h);
}

// The middle term is x0^2 + x1^2 - |x0 - x1|^2.
Number ProductRoutines::square(Routine& routine, const Number& x, const Number& into) {
    const std::size_t n = x.size();
    if (n < tuning::karatsuba_square_limbs) return x86_64::square(routine, x, into);
    const std::size_t h = (n + 1) / 2;
    const Number outer = into.empty() ? routine.reserve_stack(2 * n) : into;

    const Number x0 = slice(x, 0, h);
    const Number x1 = slice(x, h, n - h);
    const Number backwards = subtract(routine, x1, x0, h);
    const Number distance =
        select(routine, backwards, subtract(routine, x0, x1, h), routine.reserve_stack(h));
    const Number inner = call_square(routine, distance);
    const Number low = call_square(routine, x0, slice(outer, 0, 2 * h));
    const Number high = high_product(routine, outer, h, [&](std::size_t size, const Number& to) {
        return call_square(routine, slice(x, h, size), to);
    });
    return add_middle(routine, outer, subtract(routine, add(routine, low, high, 2 * h + 1), inner, 2 * h + 1),
                      h);
}

Number ProductRoutines::call_multiply(Routine& routine, const Number& x, const Number& y, Number into) {
    const std::size_t n = x.size();
    if (!multiplications_.contains(n)) {
        multiplications_[n] = assembler_.add_callee([&](Routine& callee) {
            multiply(callee, Routine::behind_argument(1, n), Routine::behind_argument(2, n),
                     Routine::behind_argument(0, 2 * n));
        });
    }
    if (into.empty()) into = routine.reserve_stack(2 * n);
    routine.call(multiplications_.at(n), {into, x, y});
    return into;
}

Number ProductRoutines::call_square(Routine& routine, const Number& x, Number into) {
    const std::size_t n = x.size();
    if (!squarings_.contains(n)) {
        squarings_[n] = assembler_.add_callee([&](Routine& callee) {
            square(callee, Routine::behind_argument(1, n), Routine::behind_argument(0, 2 * n));
        });
    }
    if (into.empty()) into = routine.reserve_stack(2 * n);
    routine.call(squarings_.at(n), {into, x});
    return into;
}

}  // namespace isoforge::core::x86_64
