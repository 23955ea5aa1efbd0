#include "host/library/isogeny/resultants.hpp"

#include "host/library/isogeny/multiples.hpp"
#include "host/library/poly/product_tree.hpp"

namespace isoforge::core {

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

void Resultants::set_multiples(const Limb* generator, const Limb* curve, const Limb* edwards_curve,
                               Workspace workspace) {
    const std::size_t size = point_limbs(f_);
    const unsigned threads = workspace.team.size();
    Limb* const pairs = workspace.shared.take(entries() * size);
    Limb* const baby_pairs = pairs + plan_.giant_steps * size;
    copy_point(f_, baby_pairs + plan_.baby_steps * size, edwards_curve);
    workspace.team.share(threads, [&](std::size_t t, Scratch /*scratch*/) {
        walk_multiples(f_, pairs, {2, plan_.giant_steps}, generator, 2 * plan_.baby_steps, curve, t, threads);
        walk_multiples(f_, baby_pairs, {2, plan_.baby_steps}, generator, 1, curve, t, threads);
    });
    workspace.team.share(threads, [&](std::size_t t, Scratch scratch) {
        divide(pairs, Slice(entries(), threads, t), scratch);
    });
}

// y = D / S by Montgomery's trick. No S is zero, since x = -1 has order 4.
void Resultants::divide(const Limb* pairs, Slice slice, Scratch scratch) {
    const std::size_t n = f_.limbs();
    Limb* const product = scratch.take(n);
    f_.copy(product, f_.one());
    for (std::size_t at = slice.first * n; at < slice.end() * n; at += n) {
        f_.mul(ys_.data() + at, product, pairs + 2 * at + n);
        f_.mul(product, product, pairs + 2 * at);
    }
    f_.invert(product, product);
    for (std::size_t at = slice.end() * n; at > slice.first * n;) {
        at -= n;
        f_.mul(ys_.data() + at, ys_.data() + at, product);
        f_.mul(product, product, pairs + 2 * at);
        f_.sqr(squares_.data() + at, ys_.data() + at);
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
    const Polynomial at_one = product.multiply([&](std::size_t first, std::size_t count, Limb* factor) {
        for (std::size_t j = first; j < first + count; ++j, factor += 2 * n) {
            const Limb* const square = y_squared(plan_.giant_steps + j);
            f_.mul(factor, square, edwards_d());
            f_.sub(factor, f_.one(), factor);
            f_.sub(factor + n, square, f_.one());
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

void Resultants::multiply_for_codomain(Limb* products, Values values, Slice slice) const {
    for (std::size_t i = slice.first; i < slice.end(); ++i) {
        f_.mul(products, products, values.first + value_offset(i));
        f_.mul(products + f_.limbs(), products + f_.limbs(), values.second + value_offset(i));
    }
}

// As a polynomial in y_i, the factor of j is (u - d v y_j^2) y_i^2 + cross y_j y_i + (u y_j^2 - v).
Resultants::Values Resultants::values_for_image(const Limb* edwards, Workspace& workspace) const {
    const std::size_t n = f_.limbs();
    const std::size_t b = plan_.baby_steps;
    Limb* const u = workspace.shared.take(n);
    Limb* const v = workspace.shared.take(n);
    Limb* const dv = workspace.shared.take(n);
    Limb* const cross = workspace.shared.take(n);
    f_.sqr(u, edwards);
    f_.sqr(dv, edwards + n);
    f_.sub(v, u, dv);
    f_.mul(dv, dv, edwards_d());
    f_.sub(u, u, dv);
    f_.mul(dv, v, edwards_d());
    f_.sub(cross, edwards_d(), f_.one());
    f_.add(cross, cross, cross);
    f_.mul(cross, cross, edwards);
    f_.mul(cross, cross, edwards + n);

    SharedProduct product(ring_, workspace.team, b, 2, workspace.shared);
    const Polynomial whole = product.multiply([&](std::size_t first, std::size_t count, Limb* factor) {
        for (std::size_t j = first; j < first + count; ++j, factor += 3 * n) {
            const std::size_t entry = plan_.giant_steps + j;
            f_.mul(factor, y_squared(entry), dv);
            f_.sub(factor, u, factor);
            f_.mul(factor + n, y(entry), cross);
            f_.mul(factor + 2 * n, y_squared(entry), u);
            f_.sub(factor + 2 * n, factor + 2 * n, v);
        }
    });
    const Polynomial even = ring_.gather(workspace.shared.take((b + 1) * n), whole, 0, 2);
    const Polynomial odd = ring_.gather(workspace.shared.take(b * n), whole, 1, 2);
    return evaluate({even, odd}, workspace);
}

void Resultants::multiply_for_image(Limb* products, Values values, Slice slice, Scratch scratch) const {
    const auto [plus, minus] = scratch.take<2>(f_.limbs());
    for (std::size_t i = slice.first; i < slice.end(); ++i) {
        f_.mul(minus, values.second + value_offset(i), y(i));
        f_.add_sub(plus, minus, values.first + value_offset(i), minus);
        f_.mul(products, products, minus);
        f_.mul(products + f_.limbs(), products + f_.limbs(), plus);
    }
}

}  // namespace isoforge::core
