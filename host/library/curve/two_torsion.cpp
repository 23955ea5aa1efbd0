// Entangled bases (Zanon, Simplicio, Pereira, Doliskani and Barreto, "Faster key compression for
// isogeny-based cryptosystems"). A point whose x is not a square is no double, and does not lie above (0, 0).
// If x is such a point then so is -A - x, above the third point of order 2. So squares are all that is
// tested. The candidates, the hints and the choice of each root are those of SQIsign 2.
#include "host/library/curve/two_torsion.hpp"

#include <optional>
#include <utility>

#include "host/library/curve/full_point.hpp"
#include "host/library/curve/ladders.hpp"

namespace isoforge::core {
namespace {

// A hint has seven bits for k, and zero there means "search from here".
constexpr std::uint32_t first_unhinted = 128;
// At least one k in four passes, or so.
constexpr std::uint32_t last_candidate = 1024;

// r = 1 + k i.
void set_gaussian(const Field& f, Limb* r, std::uint32_t k) {
    ISOFORGE_STACK_TEMPORARIES(t, f.base(), 1);
    f.base().set_small(t[0], k);
    f.join(r, f.base().one(), t[0]);
}

// One search, in memory that the caller lends.
class EntangledBasis {
public:
    static std::size_t scratch_limbs(const Field& f) { return 3 * f.limbs() + 2 * (f.modulus().size() + 1); }

    EntangledBasis(const Field& field, Limb* basis, const Limb* curve, Scratch& scratch)
        : f_(field),
          points_(row_at<PointView>(field, basis)),
          a_(scratch.take(field.limbs())),
          curve_(scratch.take(point_limbs(field))) {
        // A curve that came from its coefficient needs no inversion.
        const auto [a24, c24] = curve_at(f_, curve_);
        f_.set_small(c24, 4);
        if (f_.equal(c24, curve_at(f_, curve).c24) != 0) {
            f_.halve(a24, curve_at(f_, curve).a24);
            f_.halve(a24, a24);
        } else {
            affine_x(f_, a24, curve);
        }
        f_.set_one(c24);
        f_.add(a_, a24, a24);
        f_.sub(a_, a_, c24);
        f_.add(a_, a_, a_);

        const auto [limbs, bytes] = scratch.take<2>(f_.modulus().size() + 1);
        const std::span<Limb> cofactor = group_exponent(f_, limbs);
        two_power_ = trailing_zeros_vartime(cofactor);
        shift_limbs_right(cofactor, cofactor, two_power_);
        // Triplings are a third faster than a ladder. A short cofactor keeps SQIsign's scaling of the points.
        const bool is_long = bit_length_vartime(cofactor) > limb_bits;
        for (; is_long && remainder_vartime(cofactor, 3) == 0; ++triplings_)
            remainder_vartime(cofactor, 3, limbs);
        cofactor_ = scalar_of(bytes, cofactor);
    }

    [[nodiscard]] bool is_special() const { return f_.is_zero(a_) != 0; }
    [[nodiscard]] bool has_square_coefficient() const { return f_.is_square(a_) != 0; }

    // The least k from `first` to `last` for which k A, or else -A / (1 + k i), is a point and no square. It
    // stays in the basis's memory. Zero if there is none.
    std::uint32_t search(bool divides, std::uint32_t first, std::uint32_t last) {
        const auto [x, z] = points_[0];
        for (std::uint32_t k = first; k <= last; ++k) {
            divides ? f_.negate(x, a_) : f_.mul_small(x, a_, k);
            set_gaussian(f_, z, divides ? k : 0);
            if (is_candidate(points_[0])) return k;
        }
        return 0;
    }

    // A tiny field has so few k that all may fail. This takes any x with small parts that, like its partner,
    // is a point and no square.
    bool search_plane() {
        constexpr std::uint32_t side = 32;
        const auto [x, z] = points_[0];
        f_.set_one(z);
        f_.set_one(points_[2].z);
        for (std::uint32_t k = 0; k < side * side; ++k) {
            set_gaussian(f_, x, k / side);
            f_.set_small(points_[2].x, k % side);
            f_.add(x, x, points_[2].x);
            f_.add(points_[2].x, x, a_);
            if (is_candidate(points_[0]) && f_.is_square(points_[2].x) == 0) return true;
        }
        return false;
    }

    // From the point of a search, which is P, and its partner, which is P - Q.
    bool finish() {
        if (f_.equal(points_[0].z, f_.one()) == 0) make_affine(f_, points_[0].x, points_[0].x);
        f_.add(points_[2].x, points_[0].x, a_);
        f_.negate(points_[2].x, points_[2].x);
        f_.set_one(points_[2].z);
        clear_cofactor(points_[0]);
        clear_cofactor(points_[2]);
        return find_third(points_[1], points_[0], points_[2]);
    }

    // For A = 0, where -A - x is -x. U and V are the first x = 1 + k i that are no squares and lie above
    // different points of order 2, which the character of x - i tells. P comes from U, and Q from U + V.
    bool find_special() {
        ISOFORGE_STACK_SCRATCH(scratch, 2 * full_point_limbs(f_) + f_.limbs());
        const auto lifts = scratch.take<2>(full_point_limbs(f_));
        Limb* const shifted = scratch.take(f_.limbs());
        std::optional<bool> first_character;
        for (std::uint32_t k = 1; k <= last_candidate; ++k) {
            set_gaussian(f_, points_[0].x, k);
            f_.set_one(points_[0].z);
            set_gaussian(f_, shifted, k - 1);
            const bool character = f_.is_square(shifted) != 0;
            if (!is_candidate(points_[0]) || character == first_character) continue;
            lift_with_lesser_y(lifts[first_character ? 1 : 0], points_[0].x);
            if (!std::exchange(first_character, character)) continue;
            add_full_points(f_, lifts[1], lifts[0], lifts[1], curve_);
            for (const std::size_t i : {0, 1}) {
                project_point(f_, points_[i].x, lifts[i]);
                make_affine(f_, points_[i].x, points_[i].x);
                clear_cofactor(points_[i]);
                make_affine(f_, points_[i].x, points_[i].x);
            }
            return find_third(points_[2], points_[0], points_[1]);
        }
        return false;
    }

    void shorten_to(std::uint32_t e) {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 2);
        for (std::size_t left = two_power_; left > e; --left) {
            for (const std::size_t i : {0, 1, 2})
                xdbl(f_, points_[i], points_[i], curve_at(f_, curve_), t, Scale::affine);
        }
    }

private:
    // y^2 = x (x^2 + A x + 1), and neither factor may be a square.
    [[nodiscard]] bool is_candidate(PointView<const Limb> p) const {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 2);
        const auto [sum, term] = t;
        f_.mul(term, p.x, p.z);
        if (f_.is_square(term) != 0) return false;
        f_.mul(sum, term, a_);
        for (const Limb* part : {p.x, p.z}) {
            f_.sqr(term, part);
            f_.add(sum, sum, term);
        }
        return f_.is_square(sum) == 0;
    }

    // For an affine point.
    void clear_cofactor(PointView<Limb> p) const {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 6);
        xmul(f_, p, p, cofactor_, curve_at(f_, curve_), t, Scale::affine);
        for (std::size_t i = 0; i < triplings_; ++i) xtpl(f_, p, p, curve_at(f_, curve_), t, Scale::affine);
    }

    // One of the sum and the difference. The quadratic of the two is scaled by norm(Z1 Z2)^2 from its affine
    // form, and that decides which root Field::sqrt() gives.
    [[nodiscard]] bool find_third(PointView<Limb> r, PointView<const Limb> p, PointView<const Limb> q) const {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 3);
        const auto [scale, u, v] = t;
        biquadratic(f_, r.x, r.z, scale, p, q, {a_, f_.one()}, {u, v});
        f_.mul(u, p.x, q.x);
        f_.sub(u, u, scale);
        f_.sqr(u, u);
        f_.conjugate(scale, scale);
        f_.sqr(scale, scale);
        for (Limb* const term : {r.x, r.z, u}) f_.mul(term, term, scale);
        f_.mul(u, u, r.z);
        f_.sqr(v, r.x);
        f_.sub(v, v, u);
        const Mask has_root = f_.sqrt(v, v);
        f_.add(r.x, r.x, v);
        return (has_root & ~f_.is_zero(r.z)) != 0;
    }

    // By the real part of y, and then by the imaginary one.
    void lift_with_lesser_y(Limb* r, const Limb* p) const {
        const std::size_t n = f_.modulus().size();
        ISOFORGE_STACK_SCRATCH(scratch, f_.residue_limbs() + n);
        Limb* const residues = scratch.take(f_.residue_limbs());
        Limb* const negative = scratch.take(n);
        lift_point(f_, r, p, curve_);
        f_.to_residues(residues, full_point_at(f_, r).y);
        const Limb* const part = limbs_are_zero(residues, n) != 0 ? residues + n : residues;
        sub_limbs(negative, f_.modulus().data(), part, n);
        if (sub_limbs(negative, negative, part, n) != 0) negate_full_point(f_, r, r);
    }

    const Field& f_;
    Row<PointView, Limb> points_;
    Limb* a_;
    Limb* curve_;  // affine
    std::size_t two_power_ = 0;
    std::size_t triplings_ = 0;
    Scalar cofactor_{};  // what is left of p + 1 after those two
};

// Runs find(search) unless A is zero.
template <class Find>
isoforge_status make_two_torsion(const Field& f, Limb* basis, std::uint32_t e, const Limb* curve,
                                 isoforge_status failure, const Find& find) {
    if (!has_two_torsion(f, e)) return ISOFORGE_NO_SUCH_POINT;
    ISOFORGE_STACK_SCRATCH(scratch, EntangledBasis::scratch_limbs(f));
    EntangledBasis entangled(f, basis, curve, scratch);
    if (!(entangled.is_special() ? entangled.find_special() : find(entangled) && entangled.finish()))
        return failure;
    entangled.shorten_to(e);
    return ISOFORGE_OK;
}

}  // namespace

bool has_two_torsion(const Field& f, std::uint32_t e) {
    if (f.degree() != 2 || e == 0 || e > f.modulus_bits()) return false;
    for (std::uint32_t i = 0; i < e; ++i) {
        if (bit_of(f.modulus().data(), i) == 0) return false;
    }
    return true;
}

isoforge_status find_two_torsion_vartime(const Field& f, Limb* basis, std::uint8_t& hint, std::uint32_t e,
                                         const Limb* curve) {
    hint = 0;
    return make_two_torsion(f, basis, e, curve, ISOFORGE_NO_SUCH_POINT, [&](EntangledBasis& entangled) {
        const bool divides = entangled.has_square_coefficient();
        const std::uint32_t k = entangled.search(divides, 1, last_candidate);
        hint = static_cast<std::uint8_t>((k < first_unhinted ? 2 * k : 0) + (divides ? 1 : 0));
        return k != 0 || entangled.search_plane();
    });
}

isoforge_status two_torsion_from_hint_vartime(const Field& f, Limb* basis, std::uint8_t hint, std::uint32_t e,
                                              const Limb* curve) {
    return make_two_torsion(f, basis, e, curve, ISOFORGE_INVALID_HINT, [&](EntangledBasis& entangled) {
        const bool divides = hint % 2 != 0;
        const std::uint32_t k = hint / 2U;
        if (k != 0) return entangled.search(divides, k, k) != 0;
        return divides == entangled.has_square_coefficient() &&
               (entangled.search(divides, first_unhinted, last_candidate) != 0 || entangled.search_plane());
    });
}

}  // namespace isoforge::core
