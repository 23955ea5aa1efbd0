// The square-root part of an isogeny: its products over the kernel's multiples I + J and I - J, as resultants
// (Bernstein, De Feo, Leroux and Smith, "Faster computation of isogenies of large prime degree").
//
// It works in the Edwards coordinate y = (x - 1) / (x + 1), with d = (A - 2) / (A + 2). For a point of
// Edwards form (S, D), the two multiples i + j and i - j contribute, up to a factor that cancels,
//   (S^2 - d D^2)(y_i^2 + y_j^2) - (S^2 - D^2)(1 + d y_i^2 y_j^2) - 2 (1 - d) S D y_i y_j.
// Turning x into 1 / x only negates the last term. So the product over J is E0(y_i^2) +- y_i E1(y_i^2) for
// the two coordinates of an image, and both resultants come from polynomials of half the usual degree. For
// the codomain, S or D is zero, and one product of linear factors in y_i^2 serves both.
#pragma once

#include <array>

#include "host/library/curve/curve.hpp"
#include "host/library/isogeny/formulas.hpp"
#include "host/library/isogeny/plan.hpp"
#include "host/library/parallel/team.hpp"
#include "host/library/poly/remainder_tree.hpp"

namespace isoforge::core {

// The threads of one call, and scratch for what they share.
struct Workspace {
    Scratch shared;
    Team team;
};

// kps_velu() on stored points.
void write_multiples(const Field& f, Limb* multiples, SpacedMultiples progression, const Limb* p,
                     const Limb* curve, std::size_t walker = 0, std::size_t walkers = 1);

class Resultants {
public:
    Resultants(const Field& field, const IsogenyPlan& plan);

    [[nodiscard]] std::size_t shared_limbs(unsigned threads) const;
    [[nodiscard]] std::size_t thread_limbs() const;

    // KPS is these three steps, the first for every walker and the last for every part. `edwards_curve` is
    // (A + 2C, A - 2C).
    [[nodiscard]] std::size_t multiples_limbs() const { return entries() * point_limbs(f_); }
    [[nodiscard]] std::size_t walkers() const {
        return plan_.walkers(plan_.giant_steps) + plan_.walkers(plan_.baby_steps);
    }
    void walk(Limb* multiples, const Limb* generator, const Limb* curve, std::size_t walker) const;
    void set_multiples(Limb* multiples, const Limb* edwards_curve, const Team& team);
    void build_tree(std::size_t part, Scratch scratch);

    // Two polynomials, evaluated at every y_i^2. It lives in the workspace's shared scratch.
    struct Values {
        const Limb* first;
        const Limb* second;
    };

    // Both xISOG and xEVAL are a call on the whole workspace, and then, for each slice of I, one that
    // multiplies its share into a pair of products.
    [[nodiscard]] Values values_for_codomain(Workspace& workspace) const;
    void multiply_for_codomain(EdwardsView<Limb> products, Values values, Slice slice) const;
    [[nodiscard]] Values values_for_image(EdwardsView<const Limb> p, Workspace& workspace) const;
    void multiply_for_image(PointView<Limb> products, Values values, Slice slice, Scratch scratch) const;

private:
    // The tables hold I, then J, then the curve, whose ratio is d.
    [[nodiscard]] std::size_t entries() const { return plan_.giant_steps + plan_.baby_steps + 1; }
    [[nodiscard]] const Limb* y(std::size_t entry) const { return ys_.data() + entry * f_.limbs(); }
    [[nodiscard]] const Limb* y_squared(std::size_t entry) const {
        return squares_.data() + entry * f_.limbs();
    }
    [[nodiscard]] const Limb* edwards_d() const { return y(entries() - 1); }
    [[nodiscard]] std::size_t value_offset(std::size_t i) const;

    void divide(KernelIn<Field> pairs, Slice slice, Scratch scratch);
    [[nodiscard]] Values evaluate(std::array<Polynomial, 2> polynomials, Workspace& workspace) const;

    const Field& f_;
    PolynomialRing ring_;
    IsogenyPlan plan_;
    SecretLimbs ys_;
    SecretLimbs squares_;
    std::vector<RemainderTree> trees_;
};

}  // namespace isoforge::core
