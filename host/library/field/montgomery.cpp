#include "host/library/field/montgomery.hpp"

#include <mutex>
#include <optional>
#include <ranges>

#include "host/library/field/rns/rns.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

class MontgomeryField final : public Field {
public:
    MontgomeryField(MontgomeryConstants constants, const GeneratedKernels& generated);

    [[nodiscard]] const MontgomeryConstants& constants() const { return constants_; }
    [[nodiscard]] const Rns& rns(const RnsKernels& kernels) const {
        std::call_once(has_rns_, [&] { rns_.emplace(*this, constants_, kernels); });
        return *rns_;
    }

    void halve(Limb* r, const Limb* a) const override;
    [[nodiscard]] bool is_in_range_vartime(const Limb* a) const override {
        using std::views::reverse;
        return std::ranges::lexicographical_compare(reverse(std::span(a, limbs())),
                                                    reverse(constants_.bound));
    }
    [[nodiscard]] Mask is_zero(const Limb* a) const override;
    void from_residues(Limb* r, const Limb* residues) const override {
        mul(r, residues, radix_squared_.data());
    }
    void to_residues(Limb* residues, const Limb* a) const override;

private:
    void compute_radix_squared();

    MontgomeryConstants constants_;
    std::shared_ptr<const void> pages_;
    std::vector<Limb> radix_squared_;
    mutable std::once_flag has_rns_;
    mutable std::optional<Rns> rns_;
};

// The portable kernels. MontgomeryConstants gives the ranges that they take and return.
namespace portable {

const MontgomeryConstants& constants_of(const Field& f) {
    return static_cast<const MontgomeryField&>(f).constants();
}

// r = (top, t) - m if that is not negative, else t. (top, t) is below 2m.
void subtract_if_needed(Limb* r, const Limb* t, Limb top, std::span<const Limb> m) {
    const Limb borrow = sub_limbs(r, t, m.data(), m.size());
    add_limbs(r, r, m.data(), m.size(), mask_of_bit(borrow ^ top));
}

// From n + 1 limbs below 2p to an element.
void finish(const MontgomeryConstants& c, Limb* r, const Limb* t) {
    if (c.plan.is_subtractionless()) {
        std::copy_n(t, c.n, r);
    } else {
        subtract_if_needed(r, t, t[c.n], c.plan.modulus);
    }
}

void subtract_estimated_quotient(const MontgomeryConstants& c, Limb* t) {
    add_row(t, c.negated.data(), c.n + 1, c.estimate.quotient(c.estimate.top_of({t, c.n + 1})));
}

// add_row() for a public multiplier, whose words 0 and 1 need no product.
Limb add_multiplier_row(Limb* r, std::span<const Limb> multiplier, Limb q) {
    Limb carry = 0;
    for (std::size_t i = 0; i < multiplier.size(); ++i) {
        DoubleLimb sum = DoubleLimb{r[i]} + carry;
        if (multiplier[i] > 1) [[likely]] {
            sum += DoubleLimb{multiplier[i]} * q;
        } else if (multiplier[i] == 1) {
            sum += q;
        }
        r[i] = static_cast<Limb>(sum);
        carry = high_limb(sum);
    }
    return carry;
}

// Divides the wide value w by R in place, and returns the n + 1 limbs of the result. Each row's carry waits
// in the limb that the row has used up.
Limb* divide_by_radix(const MontgomeryConstants& c, Limb* w) {
    for (std::size_t i = 0; i < c.n; ++i) {
        w[i] = add_multiplier_row(w + i + c.plan.shift, c.plan.multiplier, w[i] * c.plan.inverse);
    }
    w[2 * c.n] += add_limbs(w + c.n, w + c.n, w, c.n);
    return w + c.n;
}

void add(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    subtract_if_needed(r, r, add_limbs(r, a, b, f.limbs()), constants_of(f).bound);
}

void sub(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    const Limb borrow = sub_limbs(r, a, b, f.limbs());
    add_limbs(r, r, constants_of(f).bound.data(), f.limbs(), mask_of_bit(borrow));
}

void mul_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) {
    multiply_limbs(w, a, b, f.limbs());
    w[2 * f.limbs()] = 0;
}

void sqr_wide(const Field& f, Limb* w, const Limb* a) {
    square_limbs(w, a, f.limbs());
    w[2 * f.limbs()] = 0;
}

void add_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) { add_limbs(w, a, b, f.wide_limbs()); }
void sub_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) { sub_limbs(w, a, b, f.wide_limbs()); }

void mul(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    ISOFORGE_STACK_SCRATCH(scratch, f.wide_limbs());
    Limb* const w = scratch.take(f.wide_limbs());
    mul_wide(f, w, a, b);
    finish(constants_of(f), r, divide_by_radix(constants_of(f), w));
}

void sqr(const Field& f, Limb* r, const Limb* a) {
    ISOFORGE_STACK_SCRATCH(scratch, f.wide_limbs());
    Limb* const w = scratch.take(f.wide_limbs());
    sqr_wide(f, w, a);
    finish(constants_of(f), r, divide_by_radix(constants_of(f), w));
}

void reduce(const Field& f, Limb* r, const Limb* wide) {
    const MontgomeryConstants& c = constants_of(f);
    ISOFORGE_STACK_SCRATCH(scratch, f.wide_limbs());
    Limb* const w = scratch.take(f.wide_limbs());
    f.copy_wide(w, wide);
    Limb* const t = divide_by_radix(c, w);
    add_limbs(t, t, c.bias.data(), c.n + 1);
    subtract_estimated_quotient(c, t);
    finish(c, r, t);
}

void mul_small(const Field& f, Limb* r, const Limb* a, Limb factor) {
    const MontgomeryConstants& c = constants_of(f);
    ISOFORGE_STACK_SCRATCH(scratch, c.n + 1);
    Limb* const t = scratch.take(c.n + 1);
    f.set_zero(t);
    t[c.n] = add_row(t, a, c.n, factor);
    subtract_estimated_quotient(c, t);
    finish(c, r, t);
}

constexpr Kernels kernels{.add = add,
                          .sub = sub,
                          .mul = mul,
                          .sqr = sqr,
                          .mul_small = mul_small,
                          .mul_wide = mul_wide,
                          .sqr_wide = sqr_wide,
                          .add_wide = add_wide,
                          .sub_wide = sub_wide,
                          .reduce = reduce};

}  // namespace portable

MontgomeryField::MontgomeryField(MontgomeryConstants constants, const GeneratedKernels& generated)
    : Field(constants.plan.modulus, 1, constants.n, 2 * constants.n + 1),
      constants_(std::move(constants)),
      pages_(generated.pages),
      radix_squared_(limbs()) {
    set_kernels(generated.own.completed_by(portable::kernels), pages_ != nullptr);
    compute_radix_squared();
    compute_one();
}

// Doubling the top bit of p gives R mod p, the form of 1. Its multiple R^2 is the form of 2^(64n).
void MontgomeryField::compute_radix_squared() {
    Limb* const x = radix_squared_.data();
    const unsigned spare_bits = constants_.plan.spare_bits;
    radix_squared_.back() = Limb{1} << (limb_bits - 1 - spare_bits);
    for (unsigned i = 0; i <= spare_bits; ++i) add(x, x, x);
    const std::size_t exponent = limb_bits * limbs();
    for (std::size_t bit = std::bit_floor(exponent); bit != 0; bit >>= 1) {
        sqr(x, x);
        if ((exponent & bit) != 0) add(x, x, x);
    }
}

void MontgomeryField::halve(Limb* r, const Limb* a) const {
    const std::size_t n = limbs();
    const Limb carry = add_limbs(r, a, modulus().data(), n, mask_of_bit(a[0] & 1));
    for (std::size_t i = 0; i < n; ++i) r[i] = r[i] >> 1 | (i + 1 < n ? r[i + 1] : carry) << (limb_bits - 1);
}

// Below 2p, zero has the two forms 0 and p.
Mask MontgomeryField::is_zero(const Limb* a) const {
    Limb unlike_p = 0;
    for (std::size_t i = 0; i < limbs(); ++i) unlike_p |= a[i] ^ modulus()[i];
    return limbs_are_zero(a, limbs()) | mask_of_zero(unlike_p);
}

void MontgomeryField::to_residues(Limb* residues, const Limb* a) const {
    ISOFORGE_STACK_SCRATCH(scratch, wide_limbs());
    Limb* const w = scratch.take(wide_limbs());
    set_zero_wide(w);
    copy(w, a);
    reduce(residues, w);
    portable::subtract_if_needed(residues, residues, 0, modulus());
}

}  // namespace

std::unique_ptr<Field> make_montgomery_field(MontgomeryConstants constants,
                                             const GeneratedKernels& generated) {
    return std::make_unique<MontgomeryField>(std::move(constants), generated);
}

const Rns* rns_of([[maybe_unused]] const Field& field) {
#ifdef __x86_64__
    const auto* const montgomery = dynamic_cast<const MontgomeryField*>(&field);
    const bool fits = field.limbs() >= Rns::least_limbs && field.limbs() <= Rns::most_limbs;
    if (montgomery != nullptr && fits && field.is_generated() && __builtin_cpu_supports("avx2"))
        return &montgomery->rns(field.allows_ifma() ? ifma_rns : avx2_rns);
#endif
    return nullptr;
}

}  // namespace isoforge::core
