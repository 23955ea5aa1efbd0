// The formulas of the plain engine, arranged so that every product fills eight lanes.
#include "host/library/surface/engine.hpp"
#include "host/library/surface/lanes/octet_field.hpp"

namespace isoforge::core {
namespace {

// A quad of each of two octets.
constexpr OctetShuffle first_and_first{0, 1, 2, 3, 8, 9, 10, 11};
constexpr OctetShuffle first_and_second{0, 1, 2, 3, 12, 13, 14, 15};
constexpr OctetShuffle second_and_first{4, 5, 6, 7, 8, 9, 10, 11};
constexpr OctetShuffle second_and_second{4, 5, 6, 7, 12, 13, 14, 15};

class LaneThetaEngine final : public ThetaEngine {
public:
    explicit LaneThetaEngine(OctetField lanes) : f_(std::move(lanes)), size_(f_.limbs()) {}

    [[nodiscard]] const char* name() const override { return f_.name(); }
    [[nodiscard]] std::size_t octet_limbs() const override { return size_; }
    [[nodiscard]] std::size_t scratch_limbs() const override { return 5 * size_; }

    void load(Limb* octet, const Limb* elements) const override { f_.load(octet, elements); }
    void store(Limb* elements, const Limb* octet, Scratch scratch) const override {
        f_.store(elements, octet, scratch.take(size_));
    }

    // double_jacobian(), two of its products at a time. A dot is a quad that means nothing.
    void double_halves(Limb* r, const Limb* halves, Scratch scratch) const override {
        const auto [rise, fourth, s, u, v] = scratch.take<5>(size_);
        const Limb* const xy = halves;
        const Limb* const zt = halves + size_;
        f_.sqr(fourth, xy);                           // (X^2 | Y^2)
        f_.shuffle(s, fourth, zt, second_and_first);  // (Y^2 | Z)
        f_.mul(s, s, xy);                             // (S | Z')
        f_.shuffle(rise, zt, zt, second_and_first);
        f_.add(rise, rise, fourth);
        f_.add(u, fourth, fourth);
        f_.add(rise, rise, u);  // (3 X^2 + T | .)
        f_.shuffle(rise, rise, fourth, first_and_second);
        f_.sqr(fourth, rise);  // (rise^2 | Y^4)
        f_.add(u, s, s);
        f_.sub(u, fourth, u);  // (X' | .)
        f_.sub(v, s, u);
        f_.shuffle(v, v, zt, first_and_second);  // (S - X' | T)
        f_.shuffle(rise, rise, fourth, first_and_second);
        f_.mul(v, v, rise);  // (rise (S - X') | T')
        f_.shuffle(r + size_, s, v, second_and_second);
        f_.add(v, v, v);
        f_.shuffle(fourth, fourth, fourth, second_and_first);
        f_.sub(v, v, fourth);  // (Y' | .)
        f_.shuffle(r, u, v, first_and_first);
    }

    void embed(Limb* pair, const Limb* halves, const Limb* charts, Scratch scratch) const override {
        const auto [odd, theta, even, u] = scratch.take<4>(size_);
        const Limb* const xy = halves;
        const Limb* const zt = halves + size_;
        f_.shuffle(odd, zt, xy, first_and_second);
        f_.mul(odd, odd, zt, QuadChoice::first);  // (Z^2 | YZ)
        f_.mul(theta, charts, xy, QuadChoice::first);
        f_.mul(u, charts + size_, odd, QuadChoice::first);
        f_.add(theta, theta, u);  // (a | b)
        f_.sqr(even, theta);
        f_.mul(theta, theta, theta, QuadChoice::second);
        f_.add(theta, theta, theta);
        f_.shuffle(odd, theta, odd, first_and_second);  // (2ab | YZ)
        f_.shuffle(u, even, even, second_and_first);
        f_.add(theta, even, u);
        f_.sub(even, even, u);
        f_.shuffle(even, theta, even, first_and_first);  // (a^2 + b^2 | a^2 - b^2)
        f_.shuffle(theta, even, odd, {0, 4, 8, 12, 2, 6, 10, 14});
        f_.shuffle(u, even, odd, {1, 5, 9, 13, 3, 7, 11, 15});
        f_.mul(pair, theta, u);
    }

    // theta_step() in two products, with its test multiplied out.
    StepFindings find_step(Limb* step, const Limb* pair, Scratch scratch) const override {
        const auto [inner, outer, null] = scratch.take<3>(size_);
        f_.shuffle(outer, pair, {0, 1, 6, 2, 3, 3, 3, 3});
        f_.shuffle(inner, pair, {5, 4, 7, 7, 6, 6, 6, 6});
        f_.mul(inner, inner, outer);  // u0 v1, u1 v0, v2 v3, u2 v3, u3 v2
        f_.shuffle(outer, pair, inner, {4, 5, 6, 7, 1, 0, 11, 12});
        f_.shuffle(inner, inner, {0, 1, 0, 1, 2, 2, 1, 0});
        f_.mul(outer, outer, inner);  // (dual | the first two of the scale, and the test)
        f_.hadamard(null, outer);
        f_.shuffle(inner, outer, {4, 5, 3, 2, 7, 7, 7, 7});
        f_.shuffle(step, inner, null, first_and_first);
        f_.sub(inner, outer, inner);
        f_.shuffle(null, null, inner, first_and_second);
        const OctetZeros in_products = f_.zeros(outer);
        const OctetZeros in_sums = f_.zeros(null);
        return {in_products.in_quad(0), in_sums.in_quad(0), in_products.at(6), in_sums.at(6)};
    }

    void push(Limb* r, const Limb* pair, const Limb* step) const override {
        f_.mul(r, pair, step, QuadChoice::first);
        f_.hadamard(r, r);
        f_.sqr(r, r);
        f_.hadamard(r, r);
    }

    Mask find_reciprocals(Limb* reciprocals, const Limb* step) const override {
        alignas(64) Limb swapped[2 * max_octet_digits * 8];
        const WipeOnExit wiper(swapped, size_);
        Limb* const r = reciprocals;
        f_.sqr(r, step);
        f_.hadamard(r, r);
        f_.shuffle(r, r, step, second_and_second);
        const Mask has_zero_in_squared = f_.zeros(r).in_quad(0);
        f_.shuffle(swapped, r, {1, 0, 3, 2, 5, 4, 7, 6});
        f_.mul(r, r, swapped);
        f_.shuffle(r, r, {2, 2, 0, 0, 6, 6, 4, 4});
        f_.mul(r, r, swapped);
        return has_zero_in_squared;
    }

    void double_pair(Limb* r, const Limb* pair, const Limb* reciprocals) const override {
        f_.sqr(r, pair);
        f_.mul(r, r, reciprocals, QuadChoice::first);
        f_.hadamard(r, r);
        f_.mul(r, r, reciprocals, QuadChoice::second);
        f_.sqr(r, r);
        f_.hadamard(r, r);
    }

private:
    OctetField f_;
    std::size_t size_;
};

}  // namespace

std::unique_ptr<ThetaEngine> make_lane_theta_engine(const Field& f, isoforge_lanes lanes) {
    std::optional<OctetField> octets = OctetField::create(f, lanes);
    return octets ? std::make_unique<LaneThetaEngine>(std::move(*octets)) : nullptr;
}

}  // namespace isoforge::core
