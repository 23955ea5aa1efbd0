// [a]P + [b]Q for public scalars: one run of doublings, and an addition for every fifth bit of each.
#include <cstdlib>

#include "host/library/curve/full_point.hpp"

namespace isoforge::core {
namespace {

// A window of five bits would pay for its table only past 256 bits.
constexpr std::size_t signed_window = 4;
constexpr std::size_t odd_multiples = 1U << (signed_window - 2);

// The signed odd digits of a scalar, from the top down and without a table of them. In k = 2k - k the
// digit at i is bit i - 1 less bit i, and a window of those digits needs no carry from below (Okeya,
// Schmidt-Samoa, Spahn and Takagi, "Signed binary representations revisited").
class SignedDigits {
public:
    explicit SignedDigits(Scalar k) : k_(k), at_(k.bits + 1) { advance(); }

    // The digit at an index, for each index in turn from k.bits down.
    int take(std::size_t index) {
        if (digit_ == 0 || index != at_) return 0;
        const int digit = digit_;
        at_ = window_end_;
        advance();
        return digit;
    }

private:
    [[nodiscard]] int bit(std::size_t index) const {
        return index < k_.bits ? k_.bytes[index / 8] >> index % 8 & 1 : 0;
    }
    [[nodiscard]] int difference(std::size_t index) const {
        return (index > 0 ? bit(index - 1) : 0) - bit(index);
    }

    void advance() {
        digit_ = 0;
        while (at_ > 0 && difference(at_ - 1) == 0) --at_;
        for (std::size_t i = 0; i < signed_window && at_ > 0; ++i) digit_ = 2 * digit_ + difference(--at_);
        window_end_ = at_;
        for (; digit_ != 0 && digit_ % 2 == 0; ++at_) digit_ /= 2;
    }

    Scalar k_;
    std::size_t at_;
    std::size_t window_end_ = 0;
    int digit_ = 0;
};

// A Jacobian point that is ready to be added.
template <class Word>
struct AddendView {
    static constexpr std::size_t elements = 5;
    Word* x;
    Word* y;
    Word* z;
    Word* zz;
    Word* zzz;
};

class JacobianSum {
public:
    static constexpr std::size_t elements = 9;

    JacobianSum(const Field& field, const Limb* curve, const Room<Limb, elements>& room)
        : f_(field),
          sum_{room[0], room[1], room[2], room[3]},
          ratio_{room[4], room[5]},
          t_{room[6], room[7], room[8]} {
        to_ratio(f_, ratio_, curve_at(f_, curve));
    }

    void set(const Limb* p) { to_jacobian(f_, sum_, full_point_at(f_, p), ratio_, t_); }
    void get(Limb* r) const { from_jacobian(f_, full_point_at(f_, r), sum_, ratio_, t_); }
    void save(AddendView<Limb> r) const {
        f_.copy(r.x, sum_.x);
        f_.copy(r.y, sum_.y);
        f_.copy(r.z, sum_.z);
        f_.sqr(r.zz, r.z);
        f_.mul(r.zzz, r.zz, r.z);
    }

    void twice() { double_jacobian(f_, sum_, sum_, t_); }

    // 12M + 5S.
    void add(AddendView<Limb> q, bool is_negated) {
        if (f_.is_zero(q.z) != 0) return;
        if (f_.is_zero(sum_.z) != 0) return restore(q, is_negated);
        const auto [run, rise, square] = t_;
        const auto [x, y, z, t] = sum_;
        f_.sqr(square, z);
        f_.mul(run, q.x, square);
        f_.mul(square, square, z);
        f_.mul(rise, q.y, square);
        if (is_negated) f_.negate(rise, rise);
        f_.mul(x, x, q.zz);
        f_.mul(y, y, q.zzz);
        f_.sub(run, run, x);
        f_.sub(rise, rise, y);
        if (f_.is_zero(run) != 0 && f_.is_zero(rise) != 0) {
            restore(q, is_negated);
            return twice();
        }
        f_.add(square, run, run);
        scale_by(square, q.z);
        f_.sqr(square, square);
        f_.mul(run, run, square);
        f_.mul(square, square, x);
        f_.mul(y, y, run);
        f_.sqr(x, rise);
        f_.sub(x, x, run);
        f_.sub(x, x, square);
        f_.sub(x, x, square);
        f_.sub(square, square, x);
        f_.mul(square, square, rise);
        f_.sub(y, square, y);
        f_.add(y, y, y);
    }

private:
    // Z gains the factor a b, and T its fourth power.
    void scale_by(const Limb* a, const Limb* b) {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 1);
        const auto [factor] = t;
        f_.mul(factor, a, b);
        f_.mul(sum_.z, sum_.z, factor);
        f_.sqr(factor, factor);
        f_.sqr(factor, factor);
        f_.mul(sum_.t, sum_.t, factor);
    }

    // An addend has no T, so this goes through the curve.
    void restore(AddendView<Limb> q, bool is_negated) {
        ISOFORGE_STACK_SCRATCH(scratch, full_point_limbs(f_));
        Limb* const point = scratch.take(full_point_limbs(f_));
        from_jacobian(f_, full_point_at(f_, point), {q.x, q.y, q.z, q.z}, ratio_, t_);
        if (is_negated) negate_full_point(f_, point, point);
        set(point);
    }

    const Field& f_;
    JacobianView<Limb> sum_;
    RatioView<Limb> ratio_;
    Room<Limb, 3> t_;
};

// P, [3]P, and so on. `twice` is room for one more.
void fill_odd_multiples(JacobianSum& sum, Row<AddendView, Limb> table, AddendView<Limb> twice,
                        const Limb* p) {
    sum.set(p);
    sum.save(table[0]);
    sum.twice();
    sum.save(twice);
    for (std::size_t i = 1; i < odd_multiples; ++i) {
        sum.add(i == 1 ? table[0] : twice, false);
        sum.save(table[i]);
    }
}

}  // namespace

void combine_vartime(const Field& f, Limb* r, const Limb* p, const Limb* q, Scalar a, Scalar b,
                     const Limb* curve) {
    ISOFORGE_CHECK(a.bits == b.bits);
    const std::size_t table_limbs = (2 * odd_multiples + 1) * AddendView<Limb>::elements * f.limbs();
    ISOFORGE_STACK_SCRATCH(scratch, table_limbs + JacobianSum::elements * f.limbs());
    Limb* const memory = scratch.take(table_limbs);
    if (f.modulus_bits() == 2) {  // p = 3 has no short Weierstrass model
        multiply_full_point(f, memory, q, b, curve);
        multiply_full_point(f, r, p, a, curve);
        return add_full_points(f, r, r, memory, curve);
    }
    JacobianSum sum(f, curve, scratch.take<JacobianSum::elements>(f.limbs()));
    const Row all = row_at<AddendView>(f, memory);
    const std::array tables{all.from(1), all.from(1 + odd_multiples)};
    fill_odd_multiples(sum, tables[0], all[0], p);
    fill_odd_multiples(sum, tables[1], all[0], q);

    set_full_infinity(f, r);
    sum.set(r);
    std::array digits{SignedDigits(a), SignedDigits(b)};
    bool has_begun = false;
    for (std::size_t i = a.bits + 1; i-- > 0;) {
        if (has_begun) sum.twice();
        for (const std::size_t which : {0, 1}) {
            const int digit = digits[which].take(i);
            if (digit == 0) continue;
            sum.add(tables[which][std::abs(digit) / 2], digit < 0);
            has_begun = true;
        }
    }
    sum.get(r);
}

}  // namespace isoforge::core
