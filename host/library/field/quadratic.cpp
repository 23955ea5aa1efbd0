#include "host/library/field/quadratic.hpp"

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

class QuadraticField final : public Field {
public:
    QuadraticField(std::unique_ptr<Field> base, const Kernels& fused);

    [[nodiscard]] const Field& base() const override { return *fp_; }

    void halve(Limb* r, const Limb* a) const override {
        fp_->halve(r, a);
        fp_->halve(r + n_, a + n_);
    }
    void conjugate(Limb* r, const Limb* a) const override {
        fp_->copy(r, a);
        fp_->negate(r + n_, a + n_);
    }
    [[nodiscard]] bool is_in_range_vartime(const Limb* a) const override {
        return fp_->is_in_range_vartime(a) && fp_->is_in_range_vartime(a + n_);
    }
    [[nodiscard]] Mask is_zero(const Limb* a) const override {
        return fp_->is_zero(a) & fp_->is_zero(a + n_);
    }
    void split(Limb* real, Limb* imaginary, const Limb* a) const override {
        fp_->copy(real, a);
        fp_->copy(imaginary, a + n_);
    }
    void join(Limb* r, const Limb* real, const Limb* imaginary) const override {
        fp_->copy(r, real);
        fp_->copy(r + n_, imaginary);
    }
    void from_residues(Limb* r, const Limb* residues) const override {
        fp_->from_residues(r, residues);
        fp_->from_residues(r + n_, residues + fp_->residue_limbs());
    }
    void to_residues(Limb* residues, const Limb* a) const override {
        fp_->to_residues(residues, a);
        fp_->to_residues(residues + fp_->residue_limbs(), a + n_);
    }

private:
    std::unique_ptr<Field> fp_;
    std::size_t n_;
};

namespace composed {

const Field& base_of(const Field& f) { return static_cast<const QuadraticField&>(f).base(); }

// Applies a linear operation of Fp to both parts, which lie `size` apart.
template <auto operation, auto size>
void partwise(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    const Field& fp = base_of(f);
    const std::size_t n = (fp.*size)();
    (fp.*operation)(r, a, b);
    (fp.*operation)(r + n, a + n, b + n);
}

void add_sub(const Field& f, Limb* sum, Limb* difference, const Limb* a, const Limb* b) {
    const Field& fp = base_of(f);
    const std::size_t n = fp.limbs();
    fp.add_sub(sum, difference, a, b);
    fp.add_sub(sum + n, difference + n, a + n, b + n);
}

void mul_small(const Field& f, Limb* r, const Limb* a, Limb factor) {
    const Field& fp = base_of(f);
    fp.mul_small(r, a, static_cast<std::uint32_t>(factor));
    fp.mul_small(r + fp.limbs(), a + fp.limbs(), static_cast<std::uint32_t>(factor));
}

// Karatsuba: three wide products.
void mul_wide(const Field& f, Limb* w, const Limb* a, const Limb* b) {
    const Field& fp = base_of(f);
    const std::size_t n = fp.limbs();
    ISOFORGE_STACK_SCRATCH(scratch, 2 * n + fp.wide_limbs());
    const auto [a_sum, b_sum] = scratch.take<2>(n);
    Limb* const t = scratch.take(fp.wide_limbs());
    Limb* const imaginary = w + fp.wide_limbs();
    fp.add(a_sum, a, a + n);
    fp.add(b_sum, b, b + n);
    fp.mul_wide(w, a, b);
    fp.mul_wide(t, a + n, b + n);
    fp.mul_wide(imaginary, a_sum, b_sum);
    fp.sub_wide(imaginary, imaginary, w);
    fp.sub_wide(imaginary, imaginary, t);
    fp.sub_wide(w, w, t);
}

// (a0 + a1)(a0 - a1) + 2 a0 a1 i: two products, reduced or wide.
template <auto product, auto size>
void square(const Field& f, Limb* r, const Limb* a) {
    const Field& fp = base_of(f);
    const std::size_t n = fp.limbs();
    ISOFORGE_STACK_SCRATCH(scratch, 3 * n);
    const auto [sum, difference, twice] = scratch.take<3>(n);
    fp.add_sub(sum, difference, a, a + n);
    fp.add(twice, a, a);
    (fp.*product)(r + (fp.*size)(), twice, a + n);
    (fp.*product)(r, sum, difference);
}

void reduce(const Field& f, Limb* r, const Limb* w) {
    const Field& fp = base_of(f);
    fp.reduce(r, w);
    fp.reduce(r + fp.limbs(), w + fp.wide_limbs());
}

constexpr Kernels kernels{.add = partwise<&Field::add, &Field::limbs>,
                          .sub = partwise<&Field::sub, &Field::limbs>,
                          .add_sub = add_sub,
                          .sqr = square<&Field::mul, &Field::limbs>,
                          .mul_small = mul_small,
                          .mul_wide = mul_wide,
                          .sqr_wide = square<&Field::mul_wide, &Field::wide_limbs>,
                          .add_wide = partwise<&Field::add_wide, &Field::wide_limbs>,
                          .sub_wide = partwise<&Field::sub_wide, &Field::wide_limbs>,
                          .reduce = reduce};

}  // namespace composed

QuadraticField::QuadraticField(std::unique_ptr<Field> base, const Kernels& fused)
    : Field(base->modulus(), 2, 2 * base->limbs(), 2 * base->wide_limbs()),
      fp_(std::move(base)),
      n_(fp_->limbs()) {
    set_kernels(fused.completed_by(composed::kernels), fp_->is_generated());
    compute_one();
}

}  // namespace

std::unique_ptr<Field> make_quadratic_field(std::unique_ptr<Field> base, const Kernels& fused) {
    return std::make_unique<QuadraticField>(std::move(base), fused);
}

}  // namespace isoforge::core
