// One source of formulas on each arithmetic. The device's turn is in tests/library/batch/push.cpp.
#include "host/library/batch/lanes/tile_arithmetic.hpp"
#include "host/library/field/make_field.hpp"
#include "host/library/isogeny/isogeny.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/library/chain/any_arithmetic.hpp"

namespace isoforge::test {
namespace {

struct TileMemory {
    TileMemory(const core::Field& field, isoforge_lanes kind)
        : lanes(field, kind),
          value_bytes(field.encoded_size() / field.degree()),
          arithmetic(lanes, allocate(1)) {}

    core::Limb* allocate(std::size_t count) {
        return rows.emplace_back(core::allocate_aligned(count * lanes.tile_words())).get();
    }
    void load(core::Limb* r, const Encoded& bytes) const {
        lanes.decode(r, bytes.data(), lanes.lanes(), value_bytes);
    }
    void store(Encoded& bytes, const core::Limb* a) const {
        lanes.encode(bytes.data(), lanes.lanes(), value_bytes, a);
    }

    core::LaneField lanes;
    std::size_t value_bytes;
    std::vector<std::unique_ptr<core::Limb, core::FreeAligned>> rows;
    core::TileArithmetic arithmetic;
};

TEST_CASE("the lanes and a batch run the ladders and steps of the scalar field") {
    const auto field = core::make_field(limbs_of(parse_prime("2^127-1")), {.degree = GENERATE(1U, 2U)});
    for (const auto kind : {ISOFORGE_LANES_AUTO, ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_PORTABLE_52}) {
        TileMemory tiles(*field, kind);
        CAPTURE(kind, field->degree());
        for (std::size_t first = 0; first < 8; first += tiles.lanes.lanes()) {
            check_against_field(tiles, *field, first, tiles.lanes.lanes());
        }
    }
    core::Batch batch(*field, nullptr, {});
    JobMemory jobs{batch};
    check_against_field(jobs, *field, 0, 11);
}

TEST_CASE("xisog_velu gives the codomain that an isogeny shares among its threads") {
    const auto field = core::make_field(limbs_of(parse_prime("2^127-1")), {});
    const core::Field& f = *field;
    FieldMemory memory{f};
    const auto t =
        core::make_view<core::Temporaries<core::Field, 4>>([&](std::size_t) { return memory.allocate(1); });
    const auto pair = [&](std::uint32_t value) {
        core::Limb* const limbs = memory.allocate(2);
        f.set_small(limbs, value);
        core::set_point(f, limbs, limbs);
        return limbs;
    };
    core::Limb* const curve = pair(5);
    core::Limb* const wanted = pair(0);
    core::Isogeny isogeny(f, 11, {ISOFORGE_METHOD_VELU});
    isogeny.set_kernel(pair(9), curve);
    isogeny.codomain(wanted);
    xisog_velu(f, curve_at(f, curve), curve_at(f, curve),
               core::row_at<core::EdwardsView>(f, isogeny.kernel_points()), 11, t);
    CHECK(is_infinity(f, curve) == 0);
    CHECK(points_equal(f, curve, wanted) != 0);
}

}  // namespace
}  // namespace isoforge::test
