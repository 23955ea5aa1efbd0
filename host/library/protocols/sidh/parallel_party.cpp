#include <array>

#include "host/library/protocols/common/run_both.hpp"
#include "host/library/protocols/sidh/extended.hpp"

namespace isoforge::sidh {
namespace {

using protocols::succeeded;

class ParallelParty final : public Party {
public:
    explicit ParallelParty(const Setting& setting)
        : Party(setting, scalar_bits_of_parts(setting)),
          multipliers_{addition_chain(degree()[0].prime), addition_chain(degree()[1].prime)},
          start_(starting_curve(setting.field)),
          bases_{basis_of(setting, 0), basis_of(setting, 1)},
          from_start_(chains_of(setting, 3)),
          from_key_(chains_of(setting, 0)) {}

private:
    using Chains = std::array<Chain, 2>;

    static Chains chains_of(const Setting& setting, std::uint32_t points) {
        const std::span degree(setting.own.degree);
        Chain first(setting.field, degree.first(1), setting.options(points + 1));
        Chain second(setting.field, degree.last(1), setting.options(points));
        return {std::move(first), std::move(second)};
    }

    [[nodiscard]] Basis basis_of(const Setting& setting, std::size_t part) const {
        Points points = setting.own.basis;
        for (std::size_t i = 0; i < 3; ++i) keep_only(part, points[i], start_);
        return {setting.field, points, start_, scalar_bits(degree().subspan(part, 1))};
    }

    // Multiplies by the other part of the degree.
    void keep_only(std::size_t part, isoforge_point* p, const Curve& curve) const {
        for (std::uint32_t i = 0; i < degree()[1 - part].exponent; ++i) {
            curves().multiply_by_chain(p, p, multipliers_[1 - part], curve);
        }
    }

    // `points` are the two kernels, which ladder(part, kernel) makes, and then those to push.
    template <class Ladder>
    Mask walk(Chains& chains, Points& points, const Curve& curve, const Ladder& ladder) const {
        protocols::run_both(chains[0].threads() > 1, [&](std::size_t part) {
            ladder(part, points[part]);
            return ISOFORGE_OK;
        });
        const std::size_t count = points.size() - 2;
        Curve middle(curves().field());
        const auto first = isoforge_chain_walk(chains[0], points[1], points[1], count + 1, points[0], curve);
        isoforge_chain_codomain(chains[0], middle);
        const auto second = isoforge_chain_walk(chains[1], points[2], points[2], count, points[1], middle);
        return succeeded(first) & succeeded(second);
    }

    Mask push_from_start(Points& images, ConstBytes secret) override {
        Points points(curves().field(), 5);
        for (std::size_t i = 0; i < 3; ++i) curves().copy(points[2 + i], images[i]);
        const Mask is_valid =
            walk(from_start_, points, start_, [&](std::size_t part, isoforge_point* kernel) {
                isoforge_basis_ladder(bases_[part], kernel, scalar(secret, part).bytes);
            });
        for (std::size_t i = 0; i < 3; ++i) curves().copy(images[i], points[2 + i]);
        return is_valid;
    }

    Mask find_invariant(Element& j, const Key& key, ConstBytes secret) override {
        Points kernels(curves().field(), 2);
        const Mask is_valid =
            walk(from_key_, kernels, key.curve, [&](std::size_t part, isoforge_point* kernel) {
                curves().ladder3(kernel, key.points[0], key.points[1], key.points[2], scalar(secret, part),
                                 key.curve);
                keep_only(part, kernel, key.curve);
            });
        isoforge_chain_j_invariant(from_key_[1], j);
        return is_valid;
    }

    std::array<std::uint64_t, 2> multipliers_;
    Curve start_;
    std::array<Basis, 2> bases_;
    Chains from_start_;
    Chains from_key_;
};

}  // namespace

std::unique_ptr<Party> make_parallel_party(const Setting& setting) {
    return std::make_unique<ParallelParty>(setting);
}

}  // namespace isoforge::sidh
