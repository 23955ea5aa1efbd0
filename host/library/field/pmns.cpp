#include "host/library/field/pmns.hpp"

#include <isoforge/error.hpp>

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

class PmnsField final : public Field {
public:
    PmnsField(PmnsConstants constants, const GeneratedKernels& generated, std::unique_ptr<Field> fp);

    [[nodiscard]] const PmnsConstants& constants() const { return constants_; }
    [[nodiscard]] const Field& base() const override {
        return *(degree() == 1 ? static_cast<const Field*>(this) : fp_.get());
    }

    void halve(Limb* r, const Limb* a) const override { mul(r, a, half_.data()); }
    void conjugate(Limb* r, const Limb* a) const override;
    [[nodiscard]] Mask is_zero(const Limb* a) const override;
    void from_residues(Limb* r, const Limb* residues) const override;
    void to_residues(Limb* residues, const Limb* a) const override;

private:
    void compute_scales();

    PmnsConstants constants_;
    std::shared_ptr<const void> pages_;
    std::unique_ptr<Field> fp_;
    std::vector<Limb> half_;
    // Elements of fp_. For k = 2, gamma = c i with c^2 = |g|, so the imaginary part is also divided by c.
    std::vector<Limb> signed_g_;
    std::array<std::vector<Limb>, 2> scale_in_;   // 2^w and 2^w / c
    std::array<std::vector<Limb>, 2> scale_out_;  // their inverses
};

// The portable kernels. PmnsConstants gives the ranges that they take and return.
namespace portable {

// Polynomials between the steps of a kernel, with coefficients of l + 1 limbs.
using Coefficient = std::array<Limb, PmnsBasis::max_limbs + 1>;
using Loose = std::array<Coefficient, PmnsBasis::max_coefficients>;
using Product = std::array<Limb, 2 * PmnsBasis::max_limbs + 1>;

const PmnsConstants& constants_of(const Field& f) { return static_cast<const PmnsField&>(f).constants(); }

Product product_of(const Limb* a, const Limb* b, std::size_t l) {
    Product product{};
    multiply_limbs(product.data(), a, b, l);
    return product;
}

// Algorithm 2, after adding `zero`.
void reduce_coefficients(const PmnsConstants& c, Limb* r, Loose& u, const std::vector<Limb>& zero) {
    const std::size_t size = c.l + 1;
    std::array<Limb, PmnsBasis::max_coefficients> quotients{};
    for (std::size_t i = 0; i < c.n; ++i) {
        add_limbs(u[i].data(), u[i].data(), &zero[i * size], size);
        quotients[i] =
            c.estimate.quotient(c.estimate.top_of({u[i].data(), size}) - (c.is_g_negative() ? 1 : 0));
        add_row(u[i].data(), c.negated_g.data(), size, quotients[i]);
    }
    for (std::size_t i = 0; i < c.n; ++i) {
        const Coefficient moved{i < c.k ? c.e * quotients[c.n - c.k + i] : quotients[i - c.k]};
        if (c.is_g_negative()) {
            sub_limbs(r + i * c.l, u[i].data(), moved.data(), c.l);
        } else {
            add_limbs(r + i * c.l, u[i].data(), moved.data(), c.l);
        }
    }
    wipe(quotients);
    for (std::size_t i = 0; i < c.n; ++i) wipe(u[i]);
}

// Algorithm 1: Q = C M' mod 2^w and R = (C + Q M) / 2^w, with M = (g/e) X^(n-k) - 1. The generated kernels
// get the same R in linear time, by Algorithm 3.
void divide_by_radix(const PmnsConstants& c, Loose& r, const Limb* w) {
    const std::size_t size = 2 * c.l + 1;
    Loose q{};
    for (std::size_t i = 0; i < c.n; ++i) {
        std::copy_n(w + i * size, c.l, q[i].begin());
        for (std::size_t j = 1; j <= c.inverse_terms.size(); ++j) {
            const std::size_t from = i + j * c.k;
            const Product term = product_of(w + from % c.n * size, c.inverse_terms[j - 1].data(), c.l);
            add_row(q[i].data(), term.data(), c.l, from < c.n ? c.e : 1);
        }
    }
    for (std::size_t i = 0; i < c.n; ++i) {
        Product t = product_of(q[(i + c.k) % c.n].data(), (i + c.k < c.n ? c.g : c.g_over_e).data(), c.l);
        negate_limbs_if(t.data(), t.data(), size, mask_of_bit(c.is_g_negative() ? 1 : 0));
        add_limbs(t.data(), t.data(), w + i * size, size);
        std::copy_n(&t[c.l], c.l + 1, r[i].begin());  // the low limbs are q[i], which M takes away
        wipe(t);
    }
    for (std::size_t i = 0; i < c.n; ++i) wipe(q[i]);
}

void add(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    const PmnsConstants& c = constants_of(f);
    Loose u;
    for (std::size_t i = 0; i < c.n; ++i) u[i][c.l] = add_limbs(u[i].data(), a + i * c.l, b + i * c.l, c.l);
    reduce_coefficients(c, r, u, c.small_zero);
}

void sub(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    const PmnsConstants& c = constants_of(f);
    Loose u;
    for (std::size_t i = 0; i < c.n; ++i) u[i][c.l] = -sub_limbs(u[i].data(), a + i * c.l, b + i * c.l, c.l);
    reduce_coefficients(c, r, u, c.small_zero);
}

void mul_small(const Field& f, Limb* r, const Limb* a, Limb factor) {
    const PmnsConstants& c = constants_of(f);
    Loose u{};
    for (std::size_t i = 0; i < c.n; ++i) u[i][c.l] = add_row(u[i].data(), a + i * c.l, c.l, factor);
    reduce_coefficients(c, r, u, c.small_zero);
}

void mul_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) {
    const PmnsConstants& c = constants_of(f);
    const std::size_t size = 2 * c.l + 1;
    f.set_zero_wide(w);
    for (std::size_t i = 0; i < c.n; ++i) {
        for (std::size_t j = 0; j < c.n; ++j) {
            const Product product = product_of(a + i * c.l, b + j * c.l, c.l);
            add_row(w + (i + j) % c.n * size, product.data(), size, i + j < c.n ? 1 : c.e);
        }
    }
}

void sqr_wide(const Field& f, Limb* w, const Limb* a) { mul_wide(f, w, a, a); }

void add_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) {
    const std::size_t size = 2 * constants_of(f).l + 1;
    for (std::size_t at = 0; at < f.wide_limbs(); at += size) add_limbs(w + at, a + at, b + at, size);
}

void sub_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) {
    const std::size_t size = 2 * constants_of(f).l + 1;
    for (std::size_t at = 0; at < f.wide_limbs(); at += size) sub_limbs(w + at, a + at, b + at, size);
}

void reduce(const Field& f, Limb* r, const Limb* w) {
    const PmnsConstants& c = constants_of(f);
    Loose u;
    divide_by_radix(c, u, w);
    reduce_coefficients(c, r, u, c.large_zero);
}

constexpr Kernels kernels{.add = add,
                          .sub = sub,
                          .mul_small = mul_small,
                          .mul_wide = mul_wide,
                          .sqr_wide = sqr_wide,
                          .add_wide = add_wide,
                          .sub_wide = sub_wide,
                          .reduce = reduce};

}  // namespace portable

PmnsField::PmnsField(PmnsConstants constants, const GeneratedKernels& generated, std::unique_ptr<Field> fp)
    : Field(fp->modulus(), static_cast<unsigned>(constants.k), constants.n * constants.l,
            constants.n * (2 * constants.l + 1)),
      constants_(std::move(constants)),
      pages_(generated.pages),
      fp_(std::move(fp)),
      half_(limbs()) {
    set_kernels(generated.own.completed_by(portable::kernels), pages_ != nullptr);
    compute_scales();
    compute_one();

    std::vector<Limb> half(fp_->limbs());
    std::vector<Limb> residues(residue_limbs());
    fp_->halve(half.data(), fp_->one());
    fp_->to_residues(residues.data(), half.data());
    from_residues(half_.data(), residues.data());
}

void PmnsField::compute_scales() {
    const Field& fp = *fp_;
    signed_g_ = scale_in_[0] = scale_in_[1] = scale_out_[0] = scale_out_[1] = std::vector<Limb>(fp.limbs());
    fp.from_residues(signed_g_.data(), shifted_left(constants_.g, 0, fp.residue_limbs()).data());
    const Limb w = constants_.l * limb_bits;
    fp.set_small(scale_in_[0].data(), 2);
    fp.pow_vartime(scale_in_[0].data(), scale_in_[0].data(), {&w, 1});
    fp.invert(scale_out_[0].data(), scale_in_[0].data());
    if (degree() == 1) return;

    if (fp.sqrt(scale_out_[1].data(), signed_g_.data()) == 0) throw Error(ISOFORGE_INVALID_PMNS_BASIS);
    fp.negate(signed_g_.data(), signed_g_.data());
    fp.mul(scale_out_[1].data(), scale_out_[1].data(), scale_out_[0].data());
    fp.invert(scale_in_[1].data(), scale_out_[1].data());
}

// X becomes -X. Algorithm 2 never mixes odd and even coefficients, so a negation serves either kind alone.
void PmnsField::conjugate(Limb* r, const Limb* a) const {
    ISOFORGE_STACK_SCRATCH(scratch, limbs());
    Limb* const negated = scratch.take(limbs());
    negate(negated, a);
    const std::size_t l = constants_.l;
    for (std::size_t i = 0; i < constants_.n; ++i)
        std::copy_n((i % degree() == 0 ? a : negated) + i * l, l, r + i * l);
}

Mask PmnsField::is_zero(const Limb* a) const {
    ISOFORGE_STACK_SCRATCH(scratch, residue_limbs());
    Limb* const residues = scratch.take(residue_limbs());
    to_residues(residues, a);
    return limbs_are_zero(residues, residue_limbs());
}

// Horner's rule over digits of the residues. Algorithm 2 does the division by powers of g, a little at a
// time.
void PmnsField::from_residues(Limb* r, const Limb* residues) const {
    constexpr std::uint32_t digit_bits = 31;
    constexpr std::uint32_t radix = 1U << digit_bits;
    const std::size_t size = fp_->residue_limbs();
    ISOFORGE_STACK_SCRATCH(scratch, residue_limbs() + fp_->limbs());
    Limb* const scaled = scratch.take(residue_limbs());
    Limb* const t = scratch.take(fp_->limbs());
    for (std::size_t part = 0; part < degree(); ++part) {
        fp_->from_residues(t, residues + part * size);
        fp_->mul(t, t, scale_in_[part].data());
        fp_->to_residues(scaled + part * size, t);
    }
    set_zero(r);
    for (auto bit = static_cast<std::ptrdiff_t>(modulus_bits() / digit_bits * digit_bits); bit >= 0;
         bit -= digit_bits) {
        mul_small(r, r, radix);
        for (std::size_t part = 0; part < degree(); ++part) {
            const portable::Coefficient digit{bits_from({scaled + part * size, size}, bit) % radix};
            Limb* const coefficient = r + part * constants_.l;
            add_limbs(coefficient, coefficient, digit.data(), constants_.l);
        }
    }
}

// Each part is a polynomial in X^k = g.
void PmnsField::to_residues(Limb* residues, const Limb* a) const {
    const Field& fp = *fp_;
    const PmnsConstants& c = constants_;
    ISOFORGE_STACK_SCRATCH(scratch, 2 * fp.limbs());
    const auto [value, term] = scratch.take<2>(fp.limbs());
    for (std::size_t part = 0; part < c.k; ++part) {
        const std::span<Limb> residue(residues + part * fp.residue_limbs(), fp.residue_limbs());
        fp.set_zero(value);
        for (std::size_t j = c.n / c.k; j-- > 0;) {
            shift_limbs_right(residue, {a + (j * c.k + part) * c.l, c.l}, 0);
            fp.from_residues(term, residue.data());
            fp.mul(value, value, signed_g_.data());
            fp.add(value, value, term);
        }
        fp.mul(value, value, scale_out_[part].data());
        fp.to_residues(residue.data(), value);
    }
}

}  // namespace

std::unique_ptr<Field> make_pmns_field(PmnsConstants constants, const GeneratedKernels& generated,
                                       std::unique_ptr<Field> fp) {
    return std::make_unique<PmnsField>(std::move(constants), generated, std::move(fp));
}

}  // namespace isoforge::core
