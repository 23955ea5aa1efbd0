#pragma once

#include <optional>

#include "host/library/chain/planning.hpp"

namespace isoforge::core {

// How a walk comes by its kernel.
enum class Start { kernel, basis, fixed_basis };

// A chain of elliptic curves, for the executor: a value is an x-only point, and a normalised domain is an
// affine curve.
class EllipticSteps final : public Steps {
public:
    // `dispatcher` is for the threads inside a step, and may be null.
    EllipticSteps(const Field& field, const ChainPlan& plan, const ChainOptions& options,
                  Dispatcher* dispatcher);
    EllipticSteps(const EllipticSteps&) = delete;
    EllipticSteps& operator=(const EllipticSteps&) = delete;

    [[nodiscard]] const Field& field() const { return f_; }
    [[nodiscard]] Start start() const { return start_; }
    [[nodiscard]] std::span<const Link> links() const { return links_; }
    [[nodiscard]] const Limb* codomain() const { return curves_[links_.size()]; }
    [[nodiscard]] Limb* curve(std::size_t domain) { return curves_[domain]; }
    // These two unless the start is a kernel.
    [[nodiscard]] const Basis& basis() const { return *basis_; }
    [[nodiscard]] Scalar scalar() const { return {scalar_, basis_->bits()}; }

    // What a walk starts from, as start() asks.
    void set_curve(const Limb* curve) { copy_point(f_, curves_[0], curve); }
    void set_basis(const Limb* points, const Limb* curve);
    void set_scalar(const std::uint8_t* k);

    // Pushes points through every step of the last walk, outside any schedule. The constants stay in the
    // cache for up to block() of them.
    [[nodiscard]] std::size_t block() const { return lanes_ ? lanes_->block() : 16; }
    void push(Limb* images, const Limb* points, std::size_t count, Scratch scratch) const;

    [[nodiscard]] ChainOutline outline() const override;
    void multiply(Limb* r, const Limb* value, int step, Domain domain, Scratch scratch) const override;
    void set_kernel(int step, const Limb* generator, Scratch scratch) override;
    void find_codomain(int step, Scratch scratch) override;
    void evaluate(std::span<const Evaluation> evaluations, Scratch scratch) const override;
    void normalise(int domain) override;
    void prepare_root(int slice) override;
    void make_root(Limb* root, int slice) override;
    void make_head(Limb* head) override;

private:
    void choose_lanes(const ChainPlan& plan, const ChainOptions& options);
    void prepare_short_ladder(int row);
    [[nodiscard]] SetUp set_up() const;
    [[nodiscard]] Slice ladder_slice(int index) const;

    const Field& f_;
    Start start_;
    std::vector<Link> links_;
    Slots curves_;

    std::optional<Basis> own_basis_;
    const Basis* basis_;
    std::optional<ShortLadder> short_ladder_;
    Slots ladder_state_;
    const std::uint8_t* scalar_ = nullptr;

    std::optional<LaneEvaluator> lanes_;
    std::size_t least_together_ = SIZE_MAX;  // evaluations in a walk that are worth a tile
    std::size_t least_resident_ = SIZE_MAX;  // the same for points that go through the whole chain
};

}  // namespace isoforge::core
