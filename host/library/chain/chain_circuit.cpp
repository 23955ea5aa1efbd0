#include "host/library/chain/chain_circuit.hpp"

namespace isoforge::core {
namespace {

// The inputs of a walk, in points: the curve, then the kernel or a basis, then the pushed points. Its
// outputs: the codomain, then the generator and the domain of each step, then the images.
constexpr std::size_t first_pushed_input = 4;
constexpr std::size_t output_of_step(std::size_t step) { return 1 + 2 * step; }

// Recording is for small steps, and these bounds also keep a circuit's values within its 65,536 slots.
constexpr std::size_t most_recorded_constants = 2048;
constexpr std::size_t most_recorded_bits = 2048;
constexpr std::size_t most_recorded_points = 16;

// The steps of an EllipticSteps, taken by a recorder.
class RecordedSteps final : public Steps {
public:
    explicit RecordedSteps(const EllipticSteps& steps)
        : steps_(steps),
          f_(steps.field()),
          size_(2 * f_.limbs()),
          curves_(steps.links().size() + 1, size_),
          generators_(steps.links().size(), size_),
          constants_(steps.links().size(), LaneEvaluator::max_degree * f_.limbs()),
          basis_(3 * size_) {}

    // A domain that no link reads is left out, and with it the work of finding it.
    const CircuitRecorder& record(const CompiledSchedule& schedule) {
        Executor executor(*this, schedule, 1);
        f_.input(curves_[0], 2);
        f_.input(basis_.data(), 6);
        std::copy_n(basis_.data(), size_, executor.root());
        for (int i = 0; i < schedule.pushed; ++i) f_.input(executor.pushed(i), 2);
        executor.walk();

        const std::vector<Limb> nothing(size_);
        f_.output(curves_[steps_.links().size()], 2);
        for (std::size_t step = 0; step < steps_.links().size(); ++step) {
            f_.output(generators_[step], 2);
            f_.output(steps_.links()[step].needs_domain() ? curves_[step] : nothing.data(), 2);
        }
        for (int i = 0; i < schedule.pushed; ++i) f_.output(executor.pushed(i), 2);
        return f_;
    }

    [[nodiscard]] ChainOutline outline() const override {
        return {.value_limbs = size_, .scratch_limbs = 16 * f_.limbs(), .steps = {}};
    }

    // No inversion is recorded, so only the curve of a basis is affine.
    void multiply(Limb* r, const Limb* value, int step, Domain domain, Scratch scratch) const override {
        const Link& link = steps_.links()[step];
        const bool is_affine = domain.index == 0 && steps_.start() != Start::kernel;
        xmul_step(f_, point(r), point(value), link.degree(), link.addition_chain(), curve(domain.index),
                  scratch.take<14>(f_.limbs()), is_affine ? Scale::affine : Scale::projective);
    }

    void set_kernel(int step, const Limb* generator, Scratch scratch) override {
        const StepShape shape = steps_.links()[step].shape();
        const Row maps = row_at<TwoIsogenyView>(f_, constants_[step]);
        const CurveView codomain = view_at<CurveView>(f_, curves_[step + 1]);
        const auto t = scratch.take<16>(f_.limbs());
        std::copy_n(generator, size_, generators_[step]);
        if (shape.formula == StepShape::velu) {
            kps_velu(f_, row_at<EdwardsView>(f_, constants_[step]), {shape.count}, point(generator),
                     curve(step), t);
        } else if (shape.formula == StepShape::four) {
            kps4(f_, view_at<FourIsogenyView>(f_, constants_[step]), point(generator));
        } else if (shape.count == 2) {
            xisog4_anywhere(f_, maps, codomain, point(generator), curve(step), t);
        } else {
            xisog2(f_, maps[0], codomain, point(generator), f_.one());
        }
    }

    void find_codomain(int step, Scratch scratch) override {
        const Link& link = steps_.links()[step];
        const CurveView codomain = view_at<CurveView>(f_, curves_[step + 1]);
        const Row kernel = row_at<EdwardsView>(f_, constants_[step]);
        const auto t = scratch.take<5>(f_.limbs());
        if (link.shape().formula == StepShape::four)
            xisog4(f_, codomain, view_at<FourIsogenyView>(f_, constants_[step]));
        if (link.degree() == 3) xisog3(f_, codomain, kernel[0], t);
        if (link.degree() > 4) xisog_velu(f_, codomain, curve(step), kernel, link.degree(), t);
    }

    void evaluate(std::span<const Evaluation> evaluations, Scratch scratch) const override {
        const auto t = scratch.take<step_temporaries>(f_.limbs());
        for (const auto [image, value, step] : evaluations)
            xeval_step(f_, point(image), point(value), steps_.links()[step].shape(), constants_[step], t);
    }

    void make_root(Limb* root, int slice) override {
        if (slice > 0) return;
        RecordedScalar k{steps_.basis().bits(), {}};
        for (std::size_t i = 0; i <= k.bits; ++i) k.flips.push_back(f_.condition());
        ISOFORGE_STACK_TEMPORARIES(t, f_, 8);
        const Row basis = row_at<PointView>(f_, basis_.data());
        if (steps_.start() == Start::basis)
            return xmul_add(f_, point(root), basis[0], basis[1], basis[2], k, curve(0), t, Scale::affine);

        const auto [power, rest] = carve<EdwardsView>(t);
        for (std::size_t i = 0; i < k.bits; ++i) {
            const auto [entry, scale] = steps_.basis().power(i);
            f_.constant(power.sum, entry.sum);
            if (scale == Scale::projective) f_.constant(power.difference, entry.difference);
            xadd_power(f_, basis[0], basis[2], power, k.flip(i), rest, scale);
        }
        select(f_, point(root), basis[2], basis[0], k.flip(k.bits));
    }

private:
    struct RecordedScalar {
        std::size_t bits;
        std::vector<CircuitRecorder::Condition> flips;

        [[nodiscard]] CircuitRecorder::Condition flip(std::size_t index) const { return flips[index]; }
    };

    template <class Word>
    [[nodiscard]] PointView<Word> point(Word* wires) const {
        return view_at<PointView>(f_, wires);
    }
    [[nodiscard]] CurveView<const Limb> curve(int index) const {
        return view_at<CurveView>(f_, curves_[index]);
    }

    const EllipticSteps& steps_;
    CircuitRecorder f_;
    std::size_t size_;  // of a point
    Slots curves_;
    Slots generators_;
    Slots constants_;
    std::vector<Limb> basis_;
};

}  // namespace

// A lone 2 is left out, since it may need a square root.
bool ChainCircuit::suits(const Field& field, std::span<const std::uint32_t> degrees,
                         const ChainOptions& options) {
    std::size_t constants = 0;
    for (const std::uint32_t degree : degrees) constants += degree - 1;
    const auto has = [&](std::uint32_t degree) { return std::ranges::count(degrees, degree) > 0; };
    return Circuit::suits(field) && std::ranges::max(degrees) <= LaneEvaluator::max_degree &&
           options.method != ISOFORGE_METHOD_SQRT_VELU && (has(4) || !has(2)) &&
           constants <= most_recorded_constants && options.points <= most_recorded_points &&
           (options.basis != nullptr ? options.basis->bits() : options.scalar_bits) <= most_recorded_bits;
}

ChainCircuit::ChainCircuit(EllipticSteps& steps, const CompiledSchedule& schedule, CircuitLanes lanes)
    : steps_(steps),
      circuit_(RecordedSteps(steps).record(schedule), lanes),
      scratch_(steps.outline().scratch_limbs + point_limbs(steps.field())),
      is_stale_(steps.links().size()) {}

void ChainCircuit::walk(Executor& values, std::size_t count) {
    const std::size_t steps = steps_.links().size();
    circuit_.set_input(0, steps_.curve(0), 2);
    if (steps_.start() == Start::kernel) {
        circuit_.set_input(2, values.root(), 2);
    } else {
        const Scalar k = steps_.scalar();
        circuit_.set_input(2, steps_.basis().points(), 6);
        for (std::size_t i = 0; i <= k.bits; ++i) circuit_.set_condition(i, k.flip(i));
    }
    for (std::size_t i = 0; i < count; ++i)
        circuit_.set_input(2 * (first_pushed_input + i), values.pushed(i), 2);

    circuit_.run();

    for (std::size_t i = 0; i < count; ++i)
        circuit_.get_output(values.pushed(i), 2 * (output_of_step(steps) + i), 2);
    circuit_.get_output(steps_.curve(steps), 0, 2);
    for (std::size_t step = 0; step < steps; ++step) {
        is_stale_[step] = true;
        if (steps_.links()[step].is_opening()) finish_link(step);
    }
}

void ChainCircuit::finish_links() {
    for (std::size_t step = 0; step < is_stale_.size(); ++step) finish_link(step);
}

void ChainCircuit::finish_link(std::size_t step) {
    if (!is_stale_[step]) return;
    is_stale_[step] = false;
    Scratch scratch = scratch_.scratch();
    Limb* const generator = scratch.take(point_limbs(steps_.field()));
    circuit_.get_output(generator, 2 * output_of_step(step), 2);
    if (steps_.links()[step].needs_domain())
        circuit_.get_output(steps_.curve(step), 2 * (output_of_step(step) + 1), 2);
    steps_.set_kernel(static_cast<int>(step), generator, scratch);
}

}  // namespace isoforge::core
