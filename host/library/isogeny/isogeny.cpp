#include "host/library/isogeny/isogeny.hpp"

namespace isoforge::core {

Isogeny::Isogeny(const Field& field, const IsogenyPlan& plan, Dispatcher* dispatcher)
    : f_(field),
      plan_(plan),
      dispatcher_(dispatcher),
      generator_(point_limbs(field)),
      edwards_curve_(point_limbs(field)),
      kernel_points_(plan.leftover() * point_limbs(field)) {
    set_degree(plan.degree);
    if (plan.baby_steps > 0) resultants_.emplace(field, plan);
    // A thread has room for a whole evaluation, and a cache line that keeps it from its neighbour.
    constexpr std::size_t line_limbs = 8;
    scratch_ = ScratchMemory(shared_limbs(plan.threads) + plan.threads * (scratch_limbs() + line_limbs));
}

std::size_t Isogeny::shared_limbs(unsigned threads) const {
    return (threads + 1) * point_limbs(f_) + (resultants_ ? resultants_->shared_limbs(threads) : 0);
}

std::size_t Isogeny::thread_limbs() const {
    return resultants_ ? resultants_->thread_limbs() : 6 * f_.limbs();
}

Workspace Isogeny::workspace_of(unsigned threads, Scratch& scratch) const {
    return {scratch.split(shared_limbs(threads)), Team(threads, scratch, dispatcher_)};
}

void Isogeny::set_kernel(const Limb* generator, const Limb* curve) {
    Scratch all = scratch_.scratch();
    Workspace workspace = workspace_of(plan_.threads, all);
    copy_point(f_, generator_.data(), generator);
    to_edwards_curve(f_, view_at<EdwardsCurveView>(f_, edwards_curve_.data()), curve_at(f_, curve));
    // A round of `count` tasks, and after them the walkers of K if it is their turn.
    const auto share = [&](std::size_t count, bool with_leftover, const auto& work) {
        const std::size_t walkers = plan_.walkers(plan_.leftover());
        const SpacedMultiples leftover{.count = plan_.leftover(), .scale = resultants_ ? 2U : 1U};
        workspace.team.share(count + (with_leftover ? walkers : 0), [&](std::size_t task, Scratch scratch) {
            if (task < count) return work(task, scratch);
            write_multiples(f_, kernel_points_.data(), leftover, generator, curve, task - count, walkers);
        });
    };
    if (resultants_) {
        Limb* const multiples = workspace.shared.take(resultants_->multiples_limbs());
        share(resultants_->walkers(), !plan_.has_threads_without_trees(),
              [&](std::size_t walker, Scratch&) { resultants_->walk(multiples, generator, curve, walker); });
        resultants_->set_multiples(multiples, edwards_curve_.data(), workspace.team);
    }
    share(plan_.parts, plan_.has_threads_without_trees(),
          [&](std::size_t part, Scratch& scratch) { resultants_->build_tree(part, scratch); });
    // As infinity, a point adds nothing to the codomain.
    for (std::size_t k = plan_.leftover() - plan_.maskable; k < plan_.leftover(); ++k) {
        const auto [sum, difference] = row_at<EdwardsView>(f_, kernel_points_.data())[k];
        f_.select(sum, f_.one(), sum, lacks(k));
        f_.select(difference, f_.one(), difference, lacks(k));
    }
}

Mask Isogeny::lacks(std::size_t kernel_point) const {
    const Limb missing = (plan_.degree - *degree_.data()) / 2;
    return ~mask_of_sign(kernel_point + missing - plan_.leftover());
}

// velu_coefficient(), for a degree that may be secret.
void Isogeny::raise_coefficient(Limb* r, const Limb* base, const Limb* product, Scratch scratch) const {
    if (plan_.maskable == 0) return velu_coefficient(f_, r, base, plan_.degree, product);
    Limb* const factor = scratch.take(f_.limbs());
    const int top = std::bit_width(plan_.degree | 8U) - 1;
    for (int bit = top; bit >= 0; --bit) {
        f_.select(bit == top ? r : factor, base, f_.one(), mask_of_bit(*degree_.data() >> bit & 1));
        if (bit < top) {
            f_.sqr(r, r);
            f_.mul(r, r, factor);
        }
        if (bit == 3) f_.mul(r, r, product);
    }
}

// velu_products() over a slice of K, which may be empty or hold points that the degree lacks.
void Isogeny::multiply_leftover(PointView<Limb> products, EdwardsView<const Limb> p, Slice slice,
                                Scratch scratch) const {
    const std::size_t certain = std::clamp(plan_.leftover() - plan_.maskable, slice.first, slice.end());
    const auto [factors, rest] = carve<PointView>(scratch.take<4>(f_.limbs()));
    f_.set_one(products.x);
    f_.set_one(products.z);
    velu_products(f_, products, p, kernel().from(slice.first), certain - slice.first, rest);
    for (std::size_t k = certain; k < slice.end(); ++k) {
        velu_products(f_, factors, p, kernel().from(k), 1, rest);
        f_.mul(factors.x, factors.x, products.x);
        f_.mul(factors.z, factors.z, products.z);
        select(f_, products, products, factors, lacks(k));
    }
}

void Isogeny::all_kernel_points(Limb* points) const {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f_));
    Limb* const curve = scratch.take(point_limbs(f_));
    const auto [a, d] = view_at<EdwardsCurveView>(f_, edwards_curve_.data());
    f_.copy(curve_at(f_, curve).a24, a);
    f_.sub(curve_at(f_, curve).c24, a, d);
    write_multiples(f_, points, {plan_.degree / 2}, generator_.data(), curve);
}

// xisog_velu(), shared among the threads.
void Isogeny::codomain(Limb* curve) {
    const unsigned threads = plan_.threads;
    Scratch all = scratch_.scratch();
    Workspace workspace = workspace_of(threads, all);
    const Row products = row_at<EdwardsView>(f_, workspace.shared.take(threads * point_limbs(f_)));
    const auto values = resultants_ ? resultants_->values_for_codomain(workspace) : Resultants::Values{};
    workspace.team.share(threads, [&](std::size_t t, Scratch scratch) {
        Limb* const own = scratch.take(point_limbs(f_));
        const Slice slice(plan_.leftover(), threads, t);
        if (slice.count == 0) set_point(f_, own, f_.one());
        multiply_pairs(f_, edwards_at(f_, own), kernel().from(slice.first), slice.count);
        if (resultants_) {
            resultants_->multiply_for_codomain(edwards_at(f_, own), values,
                                               Slice(plan_.giant_steps, threads, t));
        }
        copy_point(f_, products.from(t).words, own);
    });
    const EdwardsView product = products[0];
    multiply_pairs<Field, EdwardsView>(f_, product, products, threads);

    const CurveView r = curve_at(f_, curve);
    const EdwardsCurveView domain = view_at<EdwardsCurveView>(f_, edwards_curve_.data());
    workspace.team.share(2, [&](std::size_t side, Scratch scratch) {
        side == 0 ? raise_coefficient(r.a24, domain.a, product.sum, scratch)
                  : raise_coefficient(r.c24, domain.d, product.difference, scratch);
    });
    f_.sub(r.c24, r.a24, r.c24);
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

// xeval_velu(), shared among the threads.
void Isogeny::evaluate(Limb* image, const Limb* point, Workspace workspace) const {
    const unsigned threads = workspace.team.size();
    const EdwardsView edwards = edwards_at(f_, workspace.shared.take(point_limbs(f_)));
    const Row products = row_at<PointView>(f_, workspace.shared.take(threads * point_limbs(f_)));
    to_edwards(f_, edwards, point_at(f_, point));
    const auto values =
        resultants_ ? resultants_->values_for_image(edwards, workspace) : Resultants::Values{};
    workspace.team.share(threads, [&](std::size_t t, Scratch scratch) {
        Limb* const own = scratch.take(point_limbs(f_));
        multiply_leftover(point_at(f_, own), edwards, Slice(plan_.leftover(), threads, t), scratch);
        if (resultants_) {
            resultants_->multiply_for_image(point_at(f_, own), values, Slice(plan_.giant_steps, threads, t),
                                            scratch);
        }
        copy_point(f_, products.from(t).words, own);
    });
    multiply_pairs<Field, PointView>(f_, products[0], products, threads);
    velu_image(f_, point_at(f_, image), point_at(f_, point), products[0]);
}

}  // namespace isoforge::core
