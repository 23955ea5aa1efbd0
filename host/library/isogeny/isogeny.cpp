#include "host/library/isogeny/isogeny.hpp"

#include "host/library/isogeny/formulas.hpp"
#include "host/library/isogeny/multiples.hpp"

namespace isoforge::core {
namespace {

// The two products over `count` pairs of elements, or ones if there are none. r may be the first pair.
void multiply_pairs(const Field& f, Limb* r, const Limb* pairs, std::size_t count) {
    const std::size_t n = f.limbs();
    if (count == 0) return set_point(f, r, f.one());
    copy_point(f, r, pairs);
    for (std::size_t at = 2 * n; at < 2 * n * count; at += 2 * n) {
        f.mul(r, r, pairs + at);
        f.mul(r + n, r + n, pairs + at + n);
    }
}

// Between a curve, (A + 2C : 4C), and its Edwards coefficients, (A + 2C, A - 2C), either way. r may be
// `from`.
void switch_model(const Field& f, Limb* r, const Limb* from) {
    f.sub(r + f.limbs(), from, from + f.limbs());
    if (r != from) f.copy(r, from);
}

// r = base^degree * product^8, where the product joins the power before its last three squarings.
void scale_coefficient(const Field& f, Limb* r, const Limb* base, std::uint32_t degree, const Limb* product) {
    const std::uint32_t top = std::bit_floor(degree);
    f.copy(r, top < 8 ? product : base);
    for (std::uint32_t bit = std::max(top, 8U); bit != 0; bit /= 2) {
        if (bit < std::max(top, 8U)) {
            f.sqr(r, r);
            if ((degree & bit) != 0) f.mul(r, r, base);
        }
        if (bit == 8 && top >= 8) f.mul(r, r, product);
    }
}

}  // namespace

Isogeny::Isogeny(const Field& field, const IsogenyPlan& plan, Dispatcher* dispatcher)
    : f_(field),
      plan_(plan),
      dispatcher_(dispatcher),
      generator_(point_limbs(field)),
      edwards_curve_(point_limbs(field)),
      kernel_points_(plan.leftover() * point_limbs(field)) {
    if (plan.baby_steps > 0) resultants_.emplace(field, plan);
    // A thread has room for a whole evaluation, and a cache line that keeps it from its neighbour.
    constexpr std::size_t line_limbs = 8;
    scratch_ = ScratchMemory(shared_limbs(plan.threads) + plan.threads * (scratch_limbs() + line_limbs));
}

std::size_t Isogeny::shared_limbs(unsigned threads) const {
    return (threads + 1) * point_limbs(f_) + (resultants_ ? resultants_->shared_limbs(threads) : 0);
}

std::size_t Isogeny::thread_limbs() const {
    return resultants_ ? resultants_->thread_limbs() : formula_temporaries * f_.limbs();
}

Workspace Isogeny::workspace_of(unsigned threads, Scratch& scratch) const {
    return {scratch.split(shared_limbs(threads)), Team(threads, scratch, dispatcher_)};
}

void Isogeny::set_kernel(const Limb* generator, const Limb* curve) {
    Scratch all = scratch_.scratch();
    const Workspace workspace = workspace_of(plan_.threads, all);
    copy_point(f_, generator_.data(), generator);
    switch_model(f_, edwards_curve_.data(), curve);
    if (resultants_) resultants_->set_multiples(generator, curve, edwards_curve_.data(), workspace);
    // K fills the time that the trees leave.
    workspace.team.share(plan_.parts + plan_.threads, [&](std::size_t task, Scratch scratch) {
        if (task < plan_.parts) return resultants_->build_tree(task, scratch);
        walk_multiples(f_, kernel_points_.data(), {1, plan_.leftover()}, generator, resultants_ ? 2 : 1,
                       curve, task - plan_.parts, plan_.threads);
    });
}

void Isogeny::all_kernel_points(Limb* points) const {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f_));
    Limb* const curve = scratch.take(point_limbs(f_));
    switch_model(f_, curve, edwards_curve_.data());
    walk_multiples(f_, points, {1, plan_.degree / 2}, generator_.data(), 1, curve, 0, 1);
}

// Meyer and Reith, "A faster way to the CSIDH": the Edwards coefficients (a, d) = (A + 2C, A - 2C) go to
// a^degree prod (X + Z)^8 and d^degree prod (X - Z)^8.
void Isogeny::codomain(Limb* curve) {
    const std::size_t n = f_.limbs();
    const unsigned threads = plan_.threads;
    Scratch all = scratch_.scratch();
    Workspace workspace = workspace_of(plan_.threads, all);
    Limb* const products = workspace.shared.take(threads * 2 * n);
    const auto values = resultants_ ? resultants_->values_for_codomain(workspace) : Resultants::Values{};
    workspace.team.share(threads, [&](std::size_t t, Scratch scratch) {
        Limb* const own = scratch.take(2 * n);
        const Slice slice(plan_.leftover(), threads, t);
        multiply_pairs(f_, own, kernel_points() + slice.first * 2 * n, slice.count);
        if (resultants_)
            resultants_->multiply_for_codomain(own, values, Slice(plan_.giant_steps, threads, t));
        copy_point(f_, products + t * 2 * n, own);
    });
    multiply_pairs(f_, products, products, threads);
    workspace.team.share(2, [&](std::size_t side, Scratch /*scratch*/) {
        const std::size_t at = side * n;
        scale_coefficient(f_, curve + at, edwards_curve_.data() + at, plan_.degree, products + at);
    });
    switch_model(f_, curve, curve);
}

// A thread to a point shares out best. The points that do not fill a round take all the threads each.
void Isogeny::evaluate(Limb* images, const Limb* points, std::size_t count) {
    const std::size_t size = point_limbs(f_);
    Scratch all = scratch_.scratch();
    const Workspace workspace = workspace_of(plan_.threads, all);
    const std::size_t in_rounds = count - count % plan_.threads;
    if (in_rounds > 0) {
        workspace.team.share(in_rounds, [&](std::size_t i, Scratch scratch) {
            evaluate(images + i * size, points + i * size, scratch);
        });
    }
    for (std::size_t i = in_rounds; i < count; ++i) evaluate(images + i * size, points + i * size, workspace);
}

void Isogeny::evaluate(Limb* image, const Limb* point, Scratch scratch) const {
    evaluate(image, point, workspace_of(1, scratch));
}

void Isogeny::evaluate(Limb* image, const Limb* point, Workspace workspace) const {
    const std::size_t size = point_limbs(f_);
    const unsigned threads = workspace.team.size();
    Limb* const edwards = workspace.shared.take(size);
    Limb* const products = workspace.shared.take(threads * size);
    to_edwards(f_, edwards, point);
    const auto values =
        resultants_ ? resultants_->values_for_image(edwards, workspace) : Resultants::Values{};
    workspace.team.share(threads, [&](std::size_t t, Scratch scratch) {
        Limb* const own = scratch.take(size);
        const Slice slice(plan_.leftover(), threads, t);
        if (slice.count == 0) set_point(f_, own, f_.one());
        velu_products(f_, own, edwards, kernel_points() + slice.first * size, slice.count,
                      scratch.take(size));
        if (resultants_) {
            resultants_->multiply_for_image(own, values, Slice(plan_.giant_steps, threads, t), scratch);
        }
        copy_point(f_, products + t * size, own);
    });
    multiply_pairs(f_, products, products, threads);
    velu_image(f_, image, point, products);
}

}  // namespace isoforge::core
