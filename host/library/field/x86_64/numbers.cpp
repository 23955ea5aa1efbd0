#include "host/library/field/x86_64/numbers.hpp"

#include <array>

namespace isoforge::core::x86_64 {
namespace {

const Word& word_of(const Number& number, std::size_t index) {
    return index < number.size() ? number[index] : zero;
}

// Word `index` is final.
Word settle(Routine& routine, const Word& word, const Number& into, std::size_t index) {
    if (index >= into.size()) return word;
    if (word != into[index]) routine.emit(Op::store, word, into[index]);
    return into[index];
}

template <class Step>
Number wordwise(Routine& routine, Step step, const Number& a, const Number& b, std::size_t size,
                const Number& into) {
    Number result(size);
    for (std::size_t i = 0; i < size; ++i)
        result[i] = settle(routine, step(word_of(a, i), word_of(b, i)), into, i);
    return result;
}

// Walks up a sum with two carry chains.
class RowSum {
public:
    RowSum(Routine& routine, Number& sum, std::size_t size, std::size_t at, const Word& extra)
        : routine_(routine), sum_(sum), at_(at), pending_(extra) {
        sum.resize(size);
        routine.emit(Op::clear_flags);
    }

    // sum[at] + the low half of the product is 0 or 2^64, so only the carry needs working out.
    void clear_with_product(const Word& y) {
        lows_(sum_[at_], constant(~Limb{0}));
        sum_[at_++] = zero;
        pending_ = y.is(1) ? zero : routine_.mulx(y).high;
    }

    // x is the multiplier already, unless it is the constant 0 or 1.
    void add_products(const Word& x, std::span<const Word> y) {
        for (std::size_t i = 0; i < y.size() && at_ < sum_.size(); ++i, ++at_) {
            sum_[at_] = highs_(sum_[at_], pending_);
            const auto [low, high] = product(x, y[i]);
            sum_[at_] = lows_(sum_[at_], low);
            pending_ = high;
        }
        for (; at_ < sum_.size(); ++at_, pending_ = zero) {
            sum_[at_] =
                highs_.may_carry() ? highs_(lows_(sum_[at_], pending_), zero) : lows_(sum_[at_], pending_);
        }
    }

private:
    Routine::Product product(const Word& x, const Word& y) {
        if (x.is(0) || y.is(0)) return {};
        if (x.is(1)) return {y, zero};
        if (y.is(1)) return {routine_.emit(Op::load, multiplier), zero};
        return routine_.mulx(y);
    }

    Routine& routine_;
    Number& sum_;
    std::size_t at_;
    Word pending_;  // the high half of the product before
    FlagChain lows_{routine_, Op::adox, Op::adox};
    FlagChain highs_{routine_, Op::adcx, Op::adcx};
};

}  // namespace

Word FlagChain::operator()(const Word& a, const Word& b) {
    const bool adds = first_ != Op::sub;
    if (!may_carry_ && b.is(0)) return a;
    if (!may_carry_ && a.is(0) && adds) return b;
    const Word result = routine_.emit(may_carry_ ? next_ : first_, a, b);
    may_carry_ = !(a.is(0) && b.is(0) && adds);
    return result;
}

Number add(Routine& routine, const Number& a, const Number& b, std::size_t size, const Number& into) {
    return wordwise(routine, FlagChain(routine, Op::add, Op::adc), a, b, size, into);
}

Number subtract(Routine& routine, const Number& a, const Number& b, std::size_t size, const Number& into) {
    return wordwise(routine, FlagChain(routine, Op::sub, Op::sbb), a, b, size, into);
}

Number select(Routine& routine, const Number& if_carry, const Number& otherwise, const Number& into) {
    // Neighbours are often the same pair of constants, as in the low words of 2^x * m - 1.
    std::array<Word, 3> last{};
    const auto step = [&](const Word& a, const Word& b) {
        if (a != last[0] || b != last[1]) last = {a, b, a == b ? a : routine.emit(Op::select, a, b)};
        return last[2];
    };
    return wordwise(routine, step, otherwise, if_carry, std::max(if_carry.size(), otherwise.size()), into);
}

Number subtract_if_needed(Routine& routine, const Number& a, const Number& m, const Number& into) {
    const Number difference = subtract(routine, a, m, a.size());
    return select(routine, slice(a, 0, m.size()), slice(difference, 0, m.size()), into);
}

Number subtract_modulo(Routine& routine, const Number& a, const Number& b, const Number& m, std::size_t at,
                       const Number& into) {
    const Number difference =
        subtract(routine, a, b, at + m.size(), slice(into, 0, std::min(at, into.size())));
    Number correction = select(routine, m, {});
    correction.insert(correction.begin(), at, zero);
    return add(routine, difference, correction, difference.size(), into);
}

void add_row(Routine& routine, Number& sum, std::size_t size, std::size_t at, const Word& x, const Number& y,
             const Word& extra) {
    if (!x.is(0) && !x.is(1)) routine.emit(Op::set_multiplier, x);
    RowSum(routine, sum, size, at, extra).add_products(x, y);
}

void add_clearing_row(Routine& routine, Number& sum, std::size_t size, std::size_t at, Limb inverse,
                      const Number& y) {
    routine.emit(Op::set_multiplier, sum[at]);
    if (inverse != 1) routine.emit(Op::scale_multiplier, constant(inverse));
    RowSum row(routine, sum, size, at, zero);
    row.clear_with_product(y.front());
    row.add_products(multiplier, std::span(y).subspan(1));
}

Number multiply(Routine& routine, const Number& x, const Number& y, std::size_t size, const Number& addend,
                const Number& into) {
    Number sum;
    for (std::size_t i = 0; i < std::min(x.size(), size); ++i) {
        add_row(routine, sum, std::min(size, i + y.size() + 1), i, x[i], y, word_of(addend, i));
        sum[i] = settle(routine, sum[i], into, i);
    }
    return add(routine, sum, {}, size, into);
}

// Sums the products above the diagonal. One last pass doubles them on one flag and adds the diagonal on the
// other.
Number square(Routine& routine, const Number& a, const Number& into) {
    const std::size_t n = a.size();
    Number sum;
    for (std::size_t i = 0; i + 1 < n; ++i)
        add_row(routine, sum, i + n + 1, 2 * i + 1, a[i], slice(a, i + 1, n - i - 1));
    sum.resize(2 * n);
    routine.emit(Op::clear_flags);
    FlagChain doubling(routine, Op::adcx, Op::adcx);
    FlagChain diagonal(routine, Op::adox, Op::adox);
    for (std::size_t i = 0; i < n; ++i) {
        routine.emit(Op::set_multiplier, a[i]);
        const auto [low, high] = routine.mulx(multiplier);
        for (const std::size_t at : {2 * i, 2 * i + 1}) {
            sum[at] =
                settle(routine, diagonal(doubling(sum[at], sum[at]), at == 2 * i ? low : high), into, at);
        }
    }
    return sum;
}

Word estimate_quotient(Routine& routine, const QuotientEstimate& estimate, const Number& t, Limb margin) {
    // An index of -1 wraps around, and so reads as zero.
    const auto index = static_cast<std::size_t>(estimate.window >> 6);
    const Word top = routine.emit(Op::shrd, word_of(t, index), word_of(t, index + 1), estimate.window & 63);
    routine.emit(Op::set_multiplier, subtract(routine, {top}, {constant(margin)}, 1).front());
    return routine.mulx(constant(estimate.reciprocal)).high;
}

}  // namespace isoforge::core::x86_64
