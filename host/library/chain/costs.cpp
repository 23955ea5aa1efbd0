#include "host/library/chain/costs.hpp"

#include "host/library/schedule/timing.hpp"

namespace isoforge::core {

strategy::LinkCost measure_step(const Field& f, const Link& link) {
    Slots points(2, point_limbs(f));
    ScratchMemory memory(link.scratch_limbs());
    return {
        time_of([&] { link.multiply(points[0], points[0], points[1], Scale::projective, memory.scratch()); }),
        time_of([&] { link.evaluate(points[0], points[0], memory.scratch()); }), link.degree()};
}

double measure_ladder(const Basis& basis) {
    const std::size_t parts = (basis.bits() + 7) / 8;
    const Slice slice(basis.bits(), parts, 0);
    Slots points(2, 2 * point_limbs(basis.field()));
    const std::uint8_t k = 0;
    return time_of([&] { basis.add_multiples(points[0], points[1], &k, slice); }) *
           static_cast<double>(basis.bits()) / static_cast<double>(slice.count);
}

LaneCosts measure_lanes(const Field& f, const LaneEvaluator& lanes, const Link& link) {
    Slots points(lanes.width(), point_limbs(f));
    ScratchMemory memory(std::max(link.scratch_limbs(), lanes.scratch_limbs()));
    const Scratch scratch = memory.scratch();
    std::vector<Evaluation> tile(lanes.width());
    for (std::size_t i = 0; i < lanes.width(); ++i) tile[i] = {points[i], points[i], 0};
    const double alone = time_of([&] { link.evaluate(points[0], points[0], scratch); });
    return {time_of([&] { lanes.evaluate(tile, {&link, 1}, scratch); }) / alone,
            time_of([&] { lanes.rehearse(link.shape(), scratch); }) / alone};
}

}  // namespace isoforge::core
