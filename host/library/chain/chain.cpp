#include "host/library/chain/chain.hpp"

#include "host/library/parallel/team.hpp"

namespace isoforge::core {
namespace {

AdaptiveThreads* adaptive_threads_for(const ChainOptions& options, AdaptiveThreads& own) {
    if (options.planner || options.plan != nullptr) return nullptr;
    return options.adaptive_threads != nullptr ? options.adaptive_threads : &own;
}

}  // namespace

Chain::Chain(const Field& field, std::span<const PrimePower> degree, const ChainOptions& options)
    : f_(field),
      adaptive_(adaptive_threads_for(options, own_threads_)),
      plan_(plan_chain(field, degree, options, adaptive_)),
      steps_(field, plan_, options, adaptive_),
      executor_(steps_, compile(plan(), steps_.outline()), options.threads, fallback()),
      threads_in_a_link_(std::ranges::max_element(steps_.links(), {}, &Link::threads)->threads()),
      threads_for_points_(options.threads > 1 ? std::min(options.threads, available_cores()) : 1),
      scratch_(steps_.outline().scratch_limbs, threads_for_points_) {
    if (plan_.circuit) circuit_.emplace(steps_, schedule(), *plan_.circuit);
}

std::span<const Link> Chain::links() const {
    const std::scoped_lock lock(finishing_);
    if (circuit_) circuit_->finish_links();
    return steps_.links();
}

const Link& Chain::link(std::size_t step) const {
    const std::scoped_lock lock(finishing_);
    if (circuit_) circuit_->finish_link(step);
    return steps_.links()[step];
}

std::optional<Fallback> Chain::fallback() {
    if (adaptive_ == nullptr || plan().problem.cores == 1) return std::nullopt;
    return plan_fallback(plan(), steps_.outline(), *adaptive_);
}

Mask Chain::walk(Limb* images, const Limb* points, std::size_t count, const Limb* kernel, const Limb* curve) {
    ISOFORGE_CHECK(start() == Start::kernel);
    copy_point(f_, executor_.root(), kernel);
    steps_.set_curve(curve);
    return run(images, points, count);
}

Mask Chain::walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k,
                 const Limb* basis, const Limb* curve) {
    steps_.set_basis(basis, curve);
    return walk(images, points, count, k);
}

Mask Chain::walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k) {
    steps_.set_scalar(k);
    return run(images, points, count);
}

// The schedule pushes as many points as it was planned for. Any more follow it.
Mask Chain::run(Limb* images, const Limb* points, std::size_t count) {
    const std::size_t size = point_limbs(f_);
    const std::size_t scheduled = std::min<std::size_t>(count, schedule().pushed);
    for (std::size_t i = 0; i < scheduled; ++i) copy_point(f_, executor_.pushed(i), points + i * size);
    circuit_ ? circuit_->walk(executor_, scheduled) : executor_.walk();
    for (std::size_t i = 0; i < scheduled; ++i) copy_point(f_, images + i * size, executor_.pushed(i));
    evaluate(images + scheduled * size, points + scheduled * size, count - scheduled);
    Mask is_valid = ~Mask{0};
    for (const Link& link : steps_.links()) is_valid &= link.is_valid();
    return is_valid;
}

void Chain::evaluate(Limb* images, const Limb* points, std::size_t count) {
    if (count == 0) return;
    if (circuit_) circuit_->finish_links();
    ISOFORGE_CHECK(are_same_or_disjoint<Limb>(images, points, count * point_limbs(f_)));
    const Scratch all = scratch_.scratch_for_team(threads_for_points_);
    if (threads_in_a_link_ > 1) return steps_.push(images, points, count, all);
    const std::size_t block = std::min(steps_.block(), (count - 1) / threads_for_points_ + 1);
    const Team team(threads_for_points_, all, adaptive_);
    team.share((count - 1) / block + 1, [&](std::size_t index, Scratch scratch) {
        const std::size_t at = index * block * point_limbs(f_);
        steps_.push(images + at, points + at, std::min(block, count - index * block), scratch);
    });
}

}  // namespace isoforge::core
