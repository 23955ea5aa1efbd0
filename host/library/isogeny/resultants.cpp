#include "host/library/isogeny/resultants.hpp"

#include "host/library/poly/product_tree.hpp"

namespace isoforge::core {

namespace {

// The factors of a product, lowest coefficient first.
template <class Word>
struct LinearFactor {
    static constexpr std::size_t elements = 2;
    Word* constant;
    Word* linear;
};

template <class Word>
struct QuadraticFactor {
    static constexpr std::size_t elements = 3;
    Word* constant;
    Word* linear;
    Word* quadratic;
};

}  // namespace

void write_multiples(const Field& f, Limb* multiples, SpacedMultiples progression, const Limb* p,
                     const Limb* curve, std::size_t walker, std::size_t walkers) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 16);
    kps_velu(f, row_at<EdwardsView>(f, multiples), progression, point_at(f, p), curve_at(f, curve), t, walker,
             walkers);
}

Resultants::Resultants(const Field& field, const IsogenyPlan& plan)
    : f_(field), ring_(field), plan_(plan), ys_(entries() * field.limbs()), squares_(ys_) {
    trees_.reserve(plan.parts);
    for (std::size_t t = 0; t < plan.parts; ++t) {
        trees_.emplace_back(ring_, plan.part_size(t), plan.baby_steps + 1);
    }
}

std::size_t Resultants::shared_limbs(unsigned threads) const {
    const std::size_t size = 2 * plan_.baby_steps + 1;
    return (2 * plan_.parts * plan_.part_size(0) + size + 8) * f_.limbs() +
           SharedProduct::shared_limbs(ring_, threads, size);
}

std::size_t Resultants::thread_limbs() const {
    return ring_.scratch_limbs(std::max(2 * plan_.baby_steps + 1, plan_.part_size(0)));
}

void Resultants::walk(Limb* multiples, const Limb* generator, const Limb* curve, std::size_t walker) const {
    const SpacedMultiples giant{.count = plan_.giant_steps, .step = 2, .scale = 2 * plan_.baby_steps};
    const SpacedMultiples baby{.count = plan_.baby_steps, .step = 2};
    const std::size_t giants = plan_.walkers(giant.count);
    if (walker < giants) return write_multiples(f_, multiples, giant, generator, curve, walker, giants);
    write_multiples(f_, multiples + giant.count * point_limbs(f_), baby, generator, curve, walker - giants,
                    plan_.walkers(baby.count));
}

void Resultants::set_multiples(Limb* multiples, const Limb* edwards_curve, const Team& team) {
    const Row pairs = row_at<EdwardsView>(f_, multiples);
    copy_point(f_, pairs.from(entries() - 1).words, edwards_curve);
    team.share(team.size(), [&](std::size_t t, Scratch scratch) {
        divide(pairs, Slice(entries(), team.size(), t), scratch);
    });
}

// y = D / S by Montgomery's trick. No S is zero, since x = -1 has order 4.
void Resultants::divide(KernelIn<Field> pairs, Slice slice, Scratch scratch) {
    const auto entry = [this](SecretLimbs& table, std::size_t i) { return table.data() + i * f_.limbs(); };
    Limb* const product = scratch.take(f_.limbs());
    f_.set_one(product);
    for (std::size_t i = slice.first; i < slice.end(); ++i) {
        f_.mul(entry(ys_, i), product, pairs[i].difference);
        f_.mul(product, product, pairs[i].sum);
    }
    f_.invert(product, product);
    for (std::size_t i = slice.end(); i-- > slice.first;) {
        f_.mul(entry(ys_, i), y(i), product);
        f_.mul(product, product, pairs[i].sum);
        f_.sqr(entry(squares_, i), y(i));
    }
}

void Resultants::build_tree(std::size_t part, Scratch scratch) {
    Limb* const points = scratch.take(plan_.part_size(part) * f_.limbs());
    ring_.gather(points, {squares_.data(), plan_.giant_steps}, part, plan_.parts);
    trees_[part].set_points(points, scratch);
}

// Values lie part by part.
std::size_t Resultants::value_offset(std::size_t i) const {
    return (i % plan_.parts * plan_.part_size(0) + i / plan_.parts) * f_.limbs();
}

Resultants::Values Resultants::evaluate(std::array<Polynomial, 2> polynomials, Workspace& workspace) const {
    const auto values = workspace.shared.take<2>(plan_.parts * plan_.part_size(0) * f_.limbs());
    workspace.team.share(2 * plan_.parts, [&](std::size_t task, Scratch scratch) {
        const std::size_t part = task / 2;
        trees_[part].evaluate(values[task % 2] + value_offset(part), polynomials[task % 2], scratch);
    });
    return {values[0], values[1]};
}

// With w = y_i^2, alpha = 1 - d y_j^2 and beta = y_j^2 - 1, the factors are alpha w + beta for x = 1, and
// alpha + d beta w for x = -1. So the second product is the first, reversed and scaled by the powers of d.
Resultants::Values Resultants::values_for_codomain(Workspace& workspace) const {
    const std::size_t n = f_.limbs();
    const std::size_t b = plan_.baby_steps;
    SharedProduct product(ring_, workspace.team, b, 1, workspace.shared);
    const Polynomial at_one = product.multiply([&](std::size_t first, std::size_t count, Limb* factors) {
        for (std::size_t j = 0; j < count; ++j) {
            const LinearFactor factor = row_at<LinearFactor>(f_, factors)[j];
            const Limb* const square = y_squared(plan_.giant_steps + first + j);
            f_.mul(factor.constant, square, edwards_d());
            f_.sub(factor.constant, f_.one(), factor.constant);
            f_.sub(factor.linear, square, f_.one());
        }
    });

    Limb* const at_minus_one = workspace.shared.take((b + 1) * n);
    f_.copy(at_minus_one + b * n, at_one.data);
    workspace.team.share(workspace.team.size(), [&](std::size_t t, Scratch scratch) {
        const Slice slice(b, workspace.team.size(), t);
        Limb* const power = scratch.take(n);
        f_.copy(power, edwards_d());
        for (std::size_t bit = std::bit_floor(slice.first + 1) / 2; bit != 0; bit /= 2) {
            f_.sqr(power, power);
            if (((slice.first + 1) & bit) != 0) f_.mul(power, power, edwards_d());
        }
        for (std::size_t k = slice.first + 1; k <= slice.end(); ++k) {
            f_.mul(at_minus_one + (b - k) * n, at_one.data + k * n, power);
            if (k < slice.end()) f_.mul(power, power, edwards_d());
        }
    });
    return evaluate({Polynomial{at_minus_one, b + 1}, at_one}, workspace);
}

void Resultants::multiply_for_codomain(EdwardsView<Limb> products, Values values, Slice slice) const {
    for (std::size_t i = slice.first; i < slice.end(); ++i) {
        f_.mul(products.sum, products.sum, values.first + value_offset(i));
        f_.mul(products.difference, products.difference, values.second + value_offset(i));
    }
}

// As a polynomial in y_i, the factor of j is (u - d v y_j^2) y_i^2 + cross y_j y_i + (u y_j^2 - v).
Resultants::Values Resultants::values_for_image(EdwardsView<const Limb> p, Workspace& workspace) const {
    const std::size_t n = f_.limbs();
    const std::size_t b = plan_.baby_steps;
    const auto [u, v, dv, cross] = workspace.shared.take<4>(n);
    f_.sqr(u, p.sum);
    f_.sqr(dv, p.difference);
    f_.sub(v, u, dv);
    f_.mul(dv, dv, edwards_d());
    f_.sub(u, u, dv);
    f_.mul(dv, v, edwards_d());
    f_.sub(cross, edwards_d(), f_.one());
    f_.add(cross, cross, cross);
    f_.mul(cross, cross, p.sum);
    f_.mul(cross, cross, p.difference);

    SharedProduct product(ring_, workspace.team, b, 2, workspace.shared);
    const Polynomial whole = product.multiply([&](std::size_t first, std::size_t count, Limb* factors) {
        for (std::size_t j = 0; j < count; ++j) {
            const QuadraticFactor factor = row_at<QuadraticFactor>(f_, factors)[j];
            const std::size_t entry = plan_.giant_steps + first + j;
            f_.mul(factor.constant, y_squared(entry), dv);
            f_.sub(factor.constant, u, factor.constant);
            f_.mul(factor.linear, y(entry), cross);
            f_.mul(factor.quadratic, y_squared(entry), u);
            f_.sub(factor.quadratic, factor.quadratic, v);
        }
    });
    const Polynomial even = ring_.gather(workspace.shared.take((b + 1) * n), whole, 0, 2);
    const Polynomial odd = ring_.gather(workspace.shared.take(b * n), whole, 1, 2);
    return evaluate({even, odd}, workspace);
}

void Resultants::multiply_for_image(PointView<Limb> products, Values values, Slice slice,
                                    Scratch scratch) const {
    const auto [plus, minus] = scratch.take<2>(f_.limbs());
    for (std::size_t i = slice.first; i < slice.end(); ++i) {
        f_.mul(minus, values.second + value_offset(i), y(i));
        f_.add_sub(plus, minus, values.first + value_offset(i), minus);
        f_.mul(products.x, products.x, minus);
        f_.mul(products.z, products.z, plus);
    }
}

}  // namespace isoforge::core
