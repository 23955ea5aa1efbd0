#include "host/library/chain/elliptic_steps.hpp"

#include <isoforge/error.hpp>
#include <set>
#include <utility>

namespace isoforge::core {
namespace {

// The additions of a ladder trail its doublings by this many bits.
constexpr std::size_t bits_in_a_slice = 8;

Start start_of(const Field& field, const ChainOptions& options) {
    if (options.basis == nullptr) return options.scalar_bits == 0 ? Start::kernel : Start::basis;
    if (&options.basis->field() != &field) throw Error(ISOFORGE_MIXED_FIELDS);
    return Start::fixed_basis;
}

std::vector<Link> make_links(const Field& field, const ChainPlan& plan, const ChainOptions& options,
                             Dispatcher* dispatcher) {
    const auto points = static_cast<unsigned>(std::min<std::size_t>(options.points, 1 << 20));
    const IsogenyOptions odd{options.method, plan.threads_in_a_step,
                             points + (plan.degrees.size() > 1 ? 1 : 0)};
    std::set<std::uint32_t> primes;
    std::vector<Link> links;
    links.reserve(plan.degrees.size());
    for (const std::uint32_t degree : plan.degrees) {
        links.emplace_back(field, degree, primes.insert(degree == 4 ? 2 : degree).second, odd, dispatcher);
    }
    return links;
}

}  // namespace

EllipticSteps::EllipticSteps(const Field& field, const ChainPlan& plan, const ChainOptions& options,
                             Dispatcher* dispatcher)
    : f_(field),
      start_(start_of(field, options)),
      links_(make_links(field, plan, options, dispatcher)),
      curves_(links_.size() + 1, point_limbs(field)),
      basis_(start_ == Start::basis ? &own_basis_.emplace(field, options.scalar_bits) : options.basis),
      ladder_state_(1, 2 * point_limbs(field)) {
    choose_lanes(plan, options);
    const int row = plan.plan.schedule.ladder_row;
    if (start_ == Start::fixed_basis && row > 0) prepare_short_ladder(row);
}

// A plan with lanes states what they cost. The points that come after a walk are measured here.
void EllipticSteps::choose_lanes(const ChainPlan& plan, const ChainOptions& options) {
    const std::vector<double>& costs = plan.plan.problem.lanes;
    const bool has_many_points = options.lanes || std::cmp_greater(options.points, plan.plan.problem.pushed);
    if ((costs.size() == 1 && !has_many_points) || !std::ranges::all_of(links_, LaneEvaluator::suits)) return;
    lanes_.emplace(f_, options.lanes.value_or(ISOFORGE_LANES_AUTO), std::ranges::max(plan.degrees));
    for (std::size_t n = costs.size(); n > 1 && lanes_pay(costs[n - 1], n); --n) least_together_ = n;
    if (options.lanes) {
        least_resident_ = 1;
    } else if (has_many_points) {
        const LaneCosts tile = measure_lanes(f_, *lanes_, links_[links_.size() / 2]);
        const double conversion = (tile.gathered - tile.resident) / static_cast<double>(links_.size());
        if (lanes_pay(tile.resident + conversion, lanes_->width())) least_resident_ = lanes_->block() / 2;
    }
}

void EllipticSteps::prepare_short_ladder(int row) {
    const std::size_t size = point_limbs(f_);
    const std::size_t kept = links_.size() - row;
    ScratchMemory memory(outline().scratch_limbs);
    std::vector<Limb> points(basis_->points(), basis_->points() + 3 * size);
    for (const Link& link : links().subspan(kept)) {
        for (std::size_t at = 0; at < points.size(); at += size) {
            link.multiply(&points[at], &points[at], basis_->curve(), Scale::affine, memory.scratch());
        }
    }
    std::vector<Limb> order{1};
    for (const Link& link : links().first(kept)) {
        const Limb carry = add_row(order.data(), order.data(), order.size(), link.degree() - 1);
        if (carry != 0) order.push_back(carry);
    }
    short_ladder_.emplace(*basis_, points.data(), std::move(order));
}

// An affine curve saves a product in each doubling and tripling, and an inversion costs this many.
ChainOutline EllipticSteps::outline() const {
    ChainOutline chain{.value_limbs = point_limbs(f_),
                       .scratch_limbs = lanes_ ? lanes_->scratch_limbs() : 0,
                       .steps = {},
                       .normalising_cost = f_.degree() == 1 ? 160 : 56,
                       .set_up = set_up()};
    for (const Link& link : links_) {
        chain.scratch_limbs = std::max(chain.scratch_limbs, link.scratch_limbs());
        chain.steps.push_back(
            {.needs_domain = link.needs_domain(),
             .shape = link.shape().count << 2 | link.shape().formula,
             .normal_saving = link.degree() <= 4 ? static_cast<int>(link.degree() / 2) : 0});
    }
    return chain;
}

SetUp EllipticSteps::set_up() const {
    if (start_ == Start::kernel) return {};
    if (start_ == Start::fixed_basis) return {.slices = 1, .has_head_start = true};
    return {.slices = static_cast<int>((basis_->bits() - 1) / bits_in_a_slice + 1), .is_prepared = true};
}

void EllipticSteps::set_basis(const Limb* points, const Limb* curve) {
    ISOFORGE_CHECK(start_ == Start::basis);
    own_basis_->set(points, curve);
}

void EllipticSteps::set_scalar(const std::uint8_t* k) {
    ISOFORGE_CHECK(start_ != Start::kernel);
    scalar_ = k;
    set_curve(basis_->curve());
}

Slice EllipticSteps::ladder_slice(int index) const { return Slice(basis_->bits(), set_up().slices, index); }
void EllipticSteps::prepare_root(int slice) { own_basis_->double_q(ladder_slice(slice)); }
void EllipticSteps::make_head(Limb* head) { short_ladder_->ladder(head, scalar_); }

void EllipticSteps::make_root(Limb* root, int slice) {
    basis_->add_multiples(root, ladder_state_[0], scalar_, ladder_slice(slice));
}

void EllipticSteps::multiply(Limb* r, const Limb* value, int step, Domain domain, Scratch scratch) const {
    const Scale scale = domain.is_normalised ? Scale::affine : Scale::projective;
    links_[step].multiply(r, value, curves_[domain.index], scale, scratch);
}

void EllipticSteps::set_kernel(int step, const Limb* generator, Scratch scratch) {
    links_[step].set_kernel(generator, curves_[step], scratch);
}

void EllipticSteps::find_codomain(int step, Scratch scratch) {
    links_[step].codomain(curves_[step + 1], scratch);
}

// The curve of a basis is affine already.
void EllipticSteps::normalise(int domain) {
    if (domain > 0 || start_ == Start::kernel) make_affine(f_, curves_[domain], curves_[domain]);
}

void EllipticSteps::evaluate(std::span<const Evaluation> evaluations, Scratch scratch) const {
    while (lanes_ && evaluations.size() >= least_together_) {
        const std::size_t count = std::min(evaluations.size(), lanes_->width());
        lanes_->evaluate(evaluations.first(count), links_, scratch);
        evaluations = evaluations.subspan(count);
    }
    for (const auto [image, point, step] : evaluations) links_[step].evaluate(image, point, scratch);
}

void EllipticSteps::push(Limb* images, const Limb* points, std::size_t count, Scratch scratch) const {
    if (lanes_ && count >= least_resident_ && count <= block())
        return lanes_->evaluate(images, points, count, links_, scratch);
    for (const Link& link : links_) link.evaluate(images, std::exchange(points, images), count, scratch);
}

}  // namespace isoforge::core
