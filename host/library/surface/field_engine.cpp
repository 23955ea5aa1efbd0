// The plain engine: an octet is its eight elements in a row.
#include "host/library/surface/quads.hpp"

namespace isoforge::core {
namespace {

class FieldThetaEngine final : public ThetaEngine {
public:
    explicit FieldThetaEngine(const Field& f) : f_(f) {}

    [[nodiscard]] const char* name() const override { return "field"; }
    [[nodiscard]] std::size_t octet_limbs() const override { return octet_elements * f_.limbs(); }
    [[nodiscard]] std::size_t scratch_limbs() const override { return 2 * octet_limbs(); }

    void load(Limb* octet, const Limb* elements) const override {
        std::copy_n(elements, octet_limbs(), octet);
    }
    void store(Limb* elements, const Limb* octet, Scratch /*scratch*/) const override {
        std::copy_n(octet, octet_limbs(), elements);
    }

    void double_halves(Limb* r, const Limb* halves, Scratch scratch) const override {
        const auto t = scratch.take<3>(f_.limbs());
        for (std::size_t half = 0; half < 4; ++half) {
            double_jacobian(f_, across_quads<JacobianView>(f_, r, half),
                            across_quads<JacobianView>(f_, halves, half), t);
        }
    }

    void embed(Limb* pair, const Limb* halves, const Limb* charts, Scratch scratch) const override {
        Limb* const result = scratch.take(octet_limbs());
        const auto t = scratch.take<6>(f_.limbs());
        for (const std::size_t k : {0, 1}) embed_point(f_, quad_at(f_, result, k), halves, k, charts, t);
        std::copy_n(result, octet_limbs(), pair);
    }

    StepFindings find_step(Limb* step, const Limb* pair, Scratch scratch) const override {
        const auto [left, right] = scratch.take<2>(f_.limbs());
        const ThetaView null = quad_at(f_, step, 1);
        theta_step(f_, null, quad_at(f_, step), {left, right}, quad_at(f_, pair), quad_at(f_, pair, 1));
        const Mask has_zero_in_dual = has_zero(f_, null);
        hadamard(f_, null, null);
        return {has_zero_in_dual, has_zero(f_, null), f_.is_zero(left), f_.equal(left, right)};
    }

    void push(Limb* r, const Limb* pair, const Limb* step) const override {
        for (const std::size_t k : {0, 1})
            theta_push(f_, quad_at(f_, r, k), quad_at(f_, pair, k), quad_at(f_, step));
    }

    Mask find_reciprocals(Limb* reciprocals, const Limb* step) const override {
        const ThetaView null = quad_at(f_, step, 1);
        const ThetaView second = quad_at(f_, reciprocals, 1);
        to_squared(f_, second, null);
        const Mask has_zero_in_squared = has_zero(f_, second);
        theta_reciprocal(f_, quad_at(f_, reciprocals), second);
        theta_reciprocal(f_, second, null);
        return has_zero_in_squared;
    }

    void double_pair(Limb* r, const Limb* pair, const Limb* reciprocals) const override {
        for (const std::size_t k : {0, 1}) {
            theta_double(f_, quad_at(f_, r, k), quad_at(f_, pair, k), quad_at(f_, reciprocals),
                         quad_at(f_, reciprocals, 1));
        }
    }

private:
    const Field& f_;
};

}  // namespace

std::unique_ptr<ThetaEngine> make_field_theta_engine(const Field& f) {
    return std::make_unique<FieldThetaEngine>(f);
}

}  // namespace isoforge::core
