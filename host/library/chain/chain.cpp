#include "host/library/chain/chain.hpp"

#include <isoforge/error.hpp>
#include <set>
#include <utility>

#include "host/library/parallel/team.hpp"

namespace isoforge::core {
namespace {

Start start_of(const Field& field, const ChainOptions& options) {
    if (options.basis == nullptr) return options.scalar_bits == 0 ? Start::kernel : Start::basis;
    if (&options.basis->field() != &field) throw Error(ISOFORGE_MIXED_FIELDS);
    return Start::fixed_basis;
}

std::vector<Link> make_links(const Field& field, const ChainPlan& plan, const ChainOptions& options) {
    const auto points = static_cast<unsigned>(std::min<std::size_t>(options.points, 1 << 20));
    const IsogenyOptions odd{options.method, plan.threads_in_a_step,
                             points + (plan.degrees.size() > 1 ? 1 : 0)};
    std::set<std::uint32_t> primes;
    std::vector<Link> links;
    links.reserve(plan.degrees.size());
    for (const std::uint32_t degree : plan.degrees) {
        links.emplace_back(field, degree, primes.insert(degree == 4 ? 2 : degree).second, odd);
    }
    return links;
}

}  // namespace

Chain::Chain(const Field& field, std::span<const PrimePower> degree, const ChainOptions& options)
    : f_(field),
      start_(start_of(field, options)),
      plan_(plan_chain(field, degree, options)),
      links_(make_links(field, plan_, options)),
      executor_(compile(field, plan_.plan, links_, start_, options.scalar_bits),
                std::max(options.threads, 1U)),
      threads_in_a_link_(std::ranges::max_element(links_, {}, &Link::threads)->threads()),
      threads_for_points_(options.threads > 1 ? std::min(options.threads, available_cores()) : 1),
      basis_(start_ == Start::basis ? &own_basis_.emplace(field, options.scalar_bits) : options.basis),
      points_(program().points, point_limbs(field)),
      curves_(links_.size() + 1, point_limbs(field)),
      ladder_state_(1, 2 * point_limbs(field)) {
    choose_lanes(options);
    std::size_t limbs = lanes_ ? lanes_->scratch_limbs() : 0;
    for (const Link& link : links_) limbs = std::max(limbs, link.scratch_limbs());
    scratch_ = ScratchMemory(limbs, std::max(executor_.threads(), threads_for_points_));
    if (start_ == Start::fixed_basis && plan().schedule.ladder_row > 0) prepare_short_ladder();
}

// A plan with lanes states what they cost. The points that come after a walk are measured here.
void Chain::choose_lanes(const ChainOptions& options) {
    const std::vector<double>& costs = plan().problem.lanes;
    const bool has_many_points = options.lanes || options.points > static_cast<std::size_t>(program().pushed);
    if ((costs.size() == 1 && !has_many_points) || !std::ranges::all_of(links_, LaneEvaluator::suits)) return;
    lanes_.emplace(f_, options.lanes.value_or(ISOFORGE_LANES_AUTO), std::ranges::max(plan_.degrees));
    for (std::size_t n = costs.size(); n > 1 && lanes_pay(costs[n - 1], n); --n) least_together_ = n;
    if (options.lanes) {
        least_resident_ = 1;
    } else if (has_many_points) {
        const LaneCosts tile = measure_lanes(f_, *lanes_, links_[links_.size() / 2]);
        const double conversion = (tile.gathered - tile.resident) / static_cast<double>(links_.size());
        if (lanes_pay(tile.resident + conversion, lanes_->width())) least_resident_ = lanes_->block() / 2;
    }
}

void Chain::prepare_short_ladder() {
    const std::size_t size = point_limbs(f_);
    const std::size_t kept = links_.size() - plan().schedule.ladder_row;
    std::vector<Limb> points(basis_->points(), basis_->points() + 3 * size);
    for (const Link& link : links().subspan(kept)) {
        for (std::size_t at = 0; at < points.size(); at += size) {
            link.multiply(&points[at], &points[at], basis_->curve(), Scale::affine, scratch_.scratch(0));
        }
    }
    std::vector<Limb> order{1};
    for (const Link& link : links().first(kept)) {
        const Limb carry = add_row(order.data(), order.data(), order.size(), link.degree() - 1);
        if (carry != 0) order.push_back(carry);
    }
    short_ladder_.emplace(*basis_, points.data(), std::move(order));
}

Mask Chain::walk(Limb* images, const Limb* points, std::size_t count, const Limb* kernel, const Limb* curve) {
    copy_point(f_, points_[0], kernel);
    (program().scales[0] == Scale::affine ? make_affine : copy_point)(f_, curves_[0], curve);
    return run(images, points, count);
}

Mask Chain::walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k,
                 const Limb* basis, const Limb* curve) {
    own_basis_->set(basis, curve);
    return walk(images, points, count, k);
}

Mask Chain::walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k) {
    scalar_ = k;
    copy_point(f_, curves_[0], basis_->curve());
    return run(images, points, count);
}

// The schedule pushes as many points as it was planned for. Any more follow it.
Mask Chain::run(Limb* images, const Limb* points, std::size_t count) {
    const std::size_t size = point_limbs(f_);
    const std::size_t scheduled = std::min<std::size_t>(count, program().pushed);
    for (std::size_t i = 0; i < scheduled; ++i) copy_point(f_, points_[1 + i], points + i * size);
    executor_.run(*this);
    for (std::size_t i = 0; i < scheduled; ++i) copy_point(f_, images + i * size, points_[1 + i]);
    evaluate(images + scheduled * size, points + scheduled * size, count - scheduled);
    Mask is_valid = ~Mask{0};
    for (const Link& link : links_) is_valid &= link.is_valid();
    return is_valid;
}

void Chain::perform(std::span<const Task> tasks, unsigned thread) {
    const Task& task = tasks.front();
    const Scratch scratch = scratch_.scratch(thread);
    const auto slice = [&] { return Slice(basis_->bits(), program().ladder_slices, task.index); };
    switch (task.kind) {
        case Task::doublings: return own_basis_->double_q(slice());
        case Task::additions: return basis_->add_multiples(points_[0], ladder_state_[0], scalar_, slice());
        case Task::short_ladder: return short_ladder_->ladder(points_[task.to], scalar_);
        case Task::multiply:
            return links_[task.index].multiply(points_[task.to], points_[task.from], curves_[task.column],
                                               program().scales[task.column], scratch);
        case Task::evaluate: return evaluate_together(tasks, scratch);
        case Task::kernel:
            return links_[task.index].set_kernel(points_[task.from], curves_[task.index], scratch);
        case Task::codomain:
            Limb* const curve = curves_[task.index + 1];
            links_[task.index].codomain(curve, scratch);
            if (program().scales[task.index + 1] == Scale::affine) make_affine(f_, curve, curve);
    }
}

void Chain::evaluate_together(std::span<const Task> tasks, Scratch scratch) {
    while (lanes_ && tasks.size() >= least_together_) {
        std::array<LaneEvaluator::Evaluation, LaneEvaluator::max_width> tile{};
        const std::size_t count = std::min(tasks.size(), lanes_->width());
        for (std::size_t i = 0; i < count; ++i) {
            tile[i] = {points_[tasks[i].to], points_[tasks[i].from], &links_[tasks[i].index]};
        }
        lanes_->evaluate(std::span(tile).first(count), scratch);
        tasks = tasks.subspan(count);
    }
    for (const Task& task : tasks) links_[task.index].evaluate(points_[task.to], points_[task.from], scratch);
}

// A block of points goes through one link after another, so that the constants stay in the cache.
void Chain::evaluate(Limb* images, const Limb* points, std::size_t count) {
    if (count == 0) return;
    const auto push = [this](Limb* to, const Limb* from, std::size_t number, Scratch scratch) {
        for (const Link& link : links_) link.evaluate(to, std::exchange(from, to), scratch, number);
    };
    if (threads_in_a_link_ > 1) return push(images, points, count, scratch_.scratch(0));
    const std::size_t block = std::min(lanes_ ? lanes_->block() : 16, (count - 1) / threads_for_points_ + 1);
    const Scratch all = scratch_.scratch_for_team(threads_for_points_);
    const Team team(threads_for_points_, all);
    team.share((count - 1) / block + 1, [&](std::size_t index, Scratch scratch) {
        const std::size_t filled = std::min(block, count - index * block);
        const std::size_t at = index * block * point_limbs(f_);
        if (filled < least_resident_) return push(images + at, points + at, filled, scratch);
        lanes_->evaluate(images + at, points + at, filled, links_, scratch);
    });
}

}  // namespace isoforge::core
