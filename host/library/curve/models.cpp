#include "host/library/curve/models.hpp"

#include <isoforge/error.hpp>
#include <optional>

namespace isoforge::core {
namespace {

using ElementLimbs = std::vector<Limb>;

// The roots of a cubic, by Cantor and Zassenhaus's method.
class RootFinder {
public:
    // Low coefficient first, and without leading zeros.
    using SmallPolynomial = std::vector<ElementLimbs>;

    explicit RootFinder(const Field& field) : f_(field), size_(f_.degree() * f_.modulus().size()) {
        const std::span<const Limb> p = f_.modulus();
        f_.degree() == 1 ? void(std::ranges::copy(p, size_.begin()))
                         : square_limbs(size_.data(), p.data(), p.size());
    }

    // Each root once, of x^3 + c1 x + c0.
    [[nodiscard]] std::vector<ElementLimbs> roots(const Limb* c1, const Limb* c0) {
        const SmallPolynomial cubic{copy_of(c0), copy_of(c1), copy_of(f_.zero()), copy_of(f_.one())};
        std::vector<ElementLimbs> found;
        split(gcd(cubic, power_less_monomial(f_.zero(), 0, 1, cubic)), found);
        return found;
    }

private:
    [[nodiscard]] ElementLimbs copy_of(const Limb* a) const { return {a, a + f_.limbs()}; }

    void trim(SmallPolynomial& a) const {
        while (!a.empty() && f_.is_zero(a.back().data()) != 0) a.pop_back();
    }

    // Leaves the remainder by a monic divisor in a, and returns the quotient.
    SmallPolynomial divide(SmallPolynomial& a, const SmallPolynomial& divisor) const {
        SmallPolynomial quotient;
        ElementLimbs term(f_.limbs());
        for (; a.size() >= divisor.size(); a.pop_back()) {
            const Limb* const digit = quotient.insert(quotient.begin(), a.back())->data();
            for (std::size_t i = 0, at = a.size() - divisor.size(); i < divisor.size(); ++i, ++at) {
                f_.mul(term.data(), digit, divisor[i].data());
                f_.sub(a[at].data(), a[at].data(), term.data());
            }
        }
        trim(a);
        return quotient;
    }

    [[nodiscard]] SmallPolynomial product(const SmallPolynomial& a, const SmallPolynomial& b,
                                          const SmallPolynomial& modulus) const {
        SmallPolynomial r(a.size() + b.size(), copy_of(f_.zero()));
        ElementLimbs term(f_.limbs());
        for (std::size_t i = 0; i < a.size(); ++i) {
            for (std::size_t k = 0; k < b.size(); ++k) {
                f_.mul(term.data(), a[i].data(), b[k].data());
                f_.add(r[i + k].data(), r[i + k].data(), term.data());
            }
        }
        trim(r);
        divide(r, modulus);
        return r;
    }

    // (x + shift)^(q >> halvings) - x^degree, where q is the size of the field.
    [[nodiscard]] SmallPolynomial power_less_monomial(const Limb* shift, std::size_t halvings,
                                                      std::size_t degree,
                                                      const SmallPolynomial& modulus) const {
        const SmallPolynomial base{copy_of(shift), copy_of(f_.one())};
        SmallPolynomial r{copy_of(f_.one())};
        for (std::size_t i = bit_length_vartime(size_); i-- > halvings;) {
            r = product(r, r, modulus);
            if (bit_of(size_.data(), i) != 0) r = product(r, base, modulus);
        }
        r.resize(modulus.size(), copy_of(f_.zero()));
        f_.sub(r[degree].data(), r[degree].data(), f_.one());
        trim(r);
        return r;
    }

    // Monic, as a is.
    [[nodiscard]] SmallPolynomial gcd(SmallPolynomial a, SmallPolynomial b) const {
        ElementLimbs inverse(f_.limbs());
        for (; !b.empty(); std::swap(a, b)) {
            f_.invert(inverse.data(), b.back().data());
            for (ElementLimbs& c : b) f_.mul(c.data(), c.data(), inverse.data());
            divide(a, b);
        }
        return a;
    }

    // For a product of distinct linear factors. A shift parts two of them half of the time.
    void split(SmallPolynomial a, std::vector<ElementLimbs>& found) {
        constexpr int max_shifts = 512;
        if (a.size() == 2) {
            f_.negate(found.emplace_back(f_.limbs()).data(), a[0].data());
            return;
        }
        ElementLimbs shift(f_.limbs());
        for (int i = 0; a.size() > 2 && i < max_shifts; ++i) {
            if (!sample_element_vartime(f_, shift.data(), seed_)) continue;
            const SmallPolynomial factor = gcd(a, power_less_monomial(shift.data(), 1, 0, a));
            if (factor.size() == 1 || factor.size() == a.size()) continue;
            split(factor, found);
            return split(divide(a, factor), found);
        }
    }

    const Field& f_;
    std::vector<Limb> size_;
    std::uint64_t seed_ = 0;
};

// Sorts elements by their imaginary parts, and then by their real ones.
std::vector<Limb> sorting_key(const Field& f, const Limb* a) {
    std::vector<Limb> key(f.residue_limbs());
    f.to_residues(key.data(), a);
    std::ranges::reverse(key);
    return key;
}

// Calls visit() with each of the two square roots of a in its place, if it has them.
template <class Visit>
void for_both_roots(const Field& f, Limb* a, const Visit& visit) {
    if (f.sqrt(a, a) == 0) return;
    visit();
    f.negate(a, a);
    visit();
}

// r = a * factor + constant.
void scale_and_shift(const Field& f, Limb* r, const Limb* a, std::uint32_t factor, const Limb* constant) {
    f.mul_small(r, a, factor);
    f.add(r, r, constant);
}

}  // namespace

// j = 256 (u - 3)^3 / (u - 4) in u = A^2, so v = u - 3 is a root of v^3 - (j / 256)(v - 1).
void curve_from_j_vartime(const Field& f, Limb* curve, const Limb* j) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 3);
    const auto [constant, linear, three] = t;
    f.copy(constant, j);
    for (int i = 0; i < 8; ++i) f.halve(constant, constant);
    f.negate(linear, constant);
    f.set_small(three, 3);
    std::optional<std::vector<Limb>> least;
    for (ElementLimbs& a : RootFinder(f).roots(linear, constant)) {
        f.add(a.data(), a.data(), three);
        for_both_roots(f, a.data(), [&] {
            std::vector<Limb> key = sorting_key(f, a.data());
            if (least && *least <= key) return;
            least = std::move(key);
            set_curve(f, curve, a.data());
        });
    }
    if (!least) throw Error(ISOFORGE_NO_MONTGOMERY_MODEL);
}

// Moving a root r to 0 gives y^2 = x^3 + 3r x^2 + (3r^2 + a) x, whose linear coefficient must be scale^2.
void curve_from_weierstrass_vartime(const Field& f, Limb* curve, Limb* root, Limb* scale, const Limb* a,
                                    const Limb* b) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 3);
    Limb* const linear = t[0];
    Limb* const s = t[1];
    Limb* const coefficient = t[2];
    f.copy(linear, a);
    f.sqr(s, a);
    f.mul(s, s, a);
    f.mul_small(s, s, 4);
    f.sqr(coefficient, b);
    scale_and_shift(f, coefficient, coefficient, 27, s);
    if (f.is_zero(coefficient) != 0) throw Error(ISOFORGE_SINGULAR_CURVE);

    std::optional<std::pair<bool, std::vector<Limb>>> least;
    for (const ElementLimbs& r : RootFinder(f).roots(a, b)) {
        f.sqr(s, r.data());
        scale_and_shift(f, s, s, 3, linear);
        for_both_roots(f, s, [&] {
            f.invert(coefficient, s);
            f.mul(coefficient, coefficient, r.data());
            f.mul_small(coefficient, coefficient, 3);
            std::pair key(f.is_square(s) == 0, sorting_key(f, coefficient));
            if (least && *least <= key) return;
            least = std::move(key);
            set_curve(f, curve, coefficient);
            f.copy(root, r.data());
            f.copy(scale, s);
        });
    }
    if (!least) throw Error(ISOFORGE_NO_MONTGOMERY_MODEL);
}

}  // namespace isoforge::core
