#include "host/library/surface/surface_chain.hpp"

#include <utility>

#include "host/library/curve/full_point.hpp"
#include "host/library/parallel/team.hpp"

namespace isoforge::core {
namespace {

AdaptiveThreads* adaptive_threads_for(const SurfaceOptions& options, AdaptiveThreads& own) {
    if (options.planner || options.plan != nullptr) return nullptr;
    return options.adaptive_threads != nullptr ? options.adaptive_threads : &own;
}

Mask is_singular_model(const Field& f, CurveView<const Limb> curve) {
    return f.is_zero(curve.a24) | f.is_zero(curve.c24) | f.equal(curve.a24, curve.c24);
}

}  // namespace

SurfaceChain::SurfaceChain(const Field& field, std::uint32_t most_steps, const SurfaceOptions& options)
    : f_(field),
      engine_(choose_theta_engine(field, options)),
      adaptive_(adaptive_threads_for(options, own_threads_)),
      steps_(field, *engine_, checked_length(most_steps)),
      executor_(plan(options)),
      threads_for_points_(options.threads > 1 ? std::min(options.threads, available_cores()) : 1),
      scratch_(steps_.outline().scratch_limbs + steps_.outline().value_limbs, threads_for_points_) {}

Executor SurfaceChain::plan(const SurfaceOptions& options) {
    const strategy::Plan plan = plan_surfaces(*engine_, steps_.most_steps(), options, adaptive_);
    const ChainOutline outline = steps_.outline();
    std::optional<Fallback> fallback;
    if (adaptive_ != nullptr && plan.problem.cores > 1) fallback = plan_fallback(plan, outline, *adaptive_);
    return {steps_, compile(plan, outline), options.threads, std::move(fallback)};
}

Mask SurfaceChain::load(Limb* value, const Limb* points, std::size_t pair, std::size_t count) const {
    const auto point = [&](std::size_t i) { return points + 2 * i * full_point_limbs(f_); };
    return steps_.load(value, point(2 * pair), point(std::min(2 * pair + 1, count - 1)));
}

void SurfaceChain::store(Limb* images, const Limb* value, std::size_t pair, std::size_t count,
                         Scratch scratch) const {
    steps_.store(images + 4 * pair * point_limbs(f_), value, std::min<std::size_t>(count - 2 * pair, 2),
                 scratch);
}

// The schedule pushes as many pairs as it was planned for. Any more follow it.
isoforge_status SurfaceChain::walk(Limb* images, const Limb* points, std::size_t count, const Limb* kernel,
                                   std::uint32_t n, std::uint32_t extra, const Limb* domain) {
    if (extra != 0 && extra != 2) return ISOFORGE_INVALID_OPTION;
    if (n < (extra == 0 ? 3 : 2)) return ISOFORGE_CHAIN_NOT_COVERED;
    if (std::cmp_greater(n, steps_.most_steps())) return ISOFORGE_CHAIN_TOO_LONG;

    steps_.begin(static_cast<int>(n), extra == 2, domain);
    Mask are_on_curves = load(executor_.root(), kernel, 0, 2);
    const std::size_t scheduled = std::min<std::size_t>((count + 1) / 2, schedule().pushed);
    for (std::size_t i = 0; i < scheduled; ++i) are_on_curves &= load(executor_.pushed(i), points, i, count);
    executor_.walk();
    const isoforge_status status = steps_.finish(scratch_.scratch());
    for (std::size_t i = 0; i < scheduled; ++i)
        store(images, executor_.pushed(i), i, count, scratch_.scratch());
    are_on_curves &= evaluate_from(scheduled, images, points, count);

    const Row curves = row_at<CurveView>(f_, domain);
    FirstFault fault;
    fault.add_if(is_singular_model(f_, curves[0]) | is_singular_model(f_, curves[1]),
                 ISOFORGE_SINGULAR_CURVE);
    fault.add_if(~are_on_curves, ISOFORGE_NOT_ON_CURVE);
    fault.add(status);
    return fault;
}

Mask SurfaceChain::evaluate(Limb* images, const Limb* points, std::size_t count) {
    return evaluate_from(0, images, points, count);
}

Mask SurfaceChain::evaluate_from(std::size_t first_pair, Limb* images, const Limb* points,
                                 std::size_t count) {
    std::atomic<Mask> are_on_curves = ~Mask{0};
    const Scratch all = scratch_.scratch_for_team(threads_for_points_);
    Team(threads_for_points_, all, adaptive_)
        .share((count + 1) / 2 - first_pair, [&](std::size_t index, Scratch scratch) {
            Limb* const value = scratch.take(2 * engine_->octet_limbs());
            are_on_curves &= load(value, points, first_pair + index, count);
            steps_.push(value, scratch);
            store(images, value, first_pair + index, count, scratch);
        });
    return are_on_curves;
}

}  // namespace isoforge::core
