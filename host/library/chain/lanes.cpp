#include "host/library/chain/lanes.hpp"

#include "host/library/batch/lanes/tile_arithmetic.hpp"

namespace isoforge::core {

LaneEvaluator::LaneEvaluator(const Field& field, isoforge_lanes kind, std::uint32_t degree)
    : f_(field),
      lanes_(field, kind),
      most_constants_(std::max<std::size_t>(degree, StepShape{StepShape::two, 2}.constants())) {}

// The residues of a conversion fit in the room of the temporaries.
std::size_t LaneEvaluator::scratch_limbs() const {
    return (2 * tiles_in_a_block + most_constants_ + step_temporaries + 1) * lanes_.tile_words();
}

// The lanes read and write little-endian bytes, which the limbs of a residue already are.
template <class Place>
void LaneEvaluator::load(Limb* tiles, std::size_t elements, std::size_t count, Place place,
                         Scratch scratch) const {
    const std::size_t size = f_.residue_limbs();
    Limb* const residues = scratch.take(count * size);
    for (std::size_t k = 0; k < elements; ++k) {
        for (std::size_t i = 0; i < count; ++i) {
            if (i > 0 && place(i) == place(i - 1)) {
                std::copy_n(residues + (i - 1) * size, size, residues + i * size);
            } else {
                f_.to_residues(residues + i * size, place(i) + k * f_.limbs());
            }
        }
        lanes_.decode(tiles + k * lanes_.tile_words(), reinterpret_cast<const std::uint8_t*>(residues), count,
                      f_.modulus().size_bytes());
    }
}

template <class Place>
void LaneEvaluator::store(const Limb* tiles, std::size_t count, Place place, Scratch scratch) const {
    const std::size_t size = f_.residue_limbs();
    Limb* const residues = scratch.take(count * size);
    for (std::size_t k = 0; k < 2; ++k) {
        lanes_.encode(reinterpret_cast<std::uint8_t*>(residues), count, f_.modulus().size_bytes(),
                      tiles + k * lanes_.tile_words());
        for (std::size_t i = 0; i < count; ++i)
            f_.from_residues(place(i) + k * f_.limbs(), residues + i * size);
    }
}

void LaneEvaluator::evaluate_tile(Limb* point, StepShape shape, const Limb* constants,
                                  Scratch scratch) const {
    const TileArithmetic arithmetic(lanes_, scratch.take(lanes_.tile_words()));
    const PointView view = view_at<PointView>(arithmetic, point);
    xeval_step(arithmetic, view, view, shape, constants, scratch.take<step_temporaries>(lanes_.tile_words()));
}

void LaneEvaluator::rehearse(StepShape shape, Scratch scratch) const {
    Limb* const point = scratch.take(2 * lanes_.tile_words());
    const Limb* const constants = scratch.take(shape.constants() * lanes_.tile_words());
    evaluate_tile(point, shape, constants, scratch);
}

void LaneEvaluator::evaluate(std::span<const Evaluation> evaluations, std::span<const Link> links,
                             Scratch scratch) const {
    const std::size_t count = evaluations.size();
    ISOFORGE_CHECK(count > 0 && count <= width());
    const StepShape shape = links[evaluations.front().step].shape();
    Limb* const point = scratch.take(2 * lanes_.tile_words());
    Limb* const constants = scratch.take(shape.constants() * lanes_.tile_words());
    load(point, 2, count, [&](std::size_t i) { return evaluations[i].value; }, scratch);
    load(
        constants, shape.constants(), count,
        [&](std::size_t i) { return links[evaluations[i].step].constants(); }, scratch);
    evaluate_tile(point, shape, constants, scratch);
    store(point, count, [&](std::size_t i) { return evaluations[i].image; }, scratch);
}

void LaneEvaluator::evaluate(Limb* images, const Limb* points, std::size_t count, std::span<const Link> links,
                             Scratch scratch) const {
    ISOFORGE_CHECK(count <= block());
    const std::size_t size = point_limbs(f_);
    Limb* const tiles = scratch.take(2 * tiles_in_a_block * lanes_.tile_words());
    Limb* const constants = scratch.take(most_constants_ * lanes_.tile_words());
    const auto for_each_tile = [&](const auto& visit) {
        for (std::size_t first = 0; first < count; first += width()) {
            visit(tiles + 2 * (first / width()) * lanes_.tile_words(), first,
                  std::min(width(), count - first));
        }
    };
    for_each_tile([&](Limb* tile, std::size_t first, std::size_t filled) {
        load(tile, 2, filled, [&](std::size_t i) { return points + (first + i) * size; }, scratch);
    });
    for (const Link& link : links) {
        load(
            constants, link.shape().constants(), width(), [&](std::size_t) { return link.constants(); },
            scratch);
        for_each_tile([&](Limb* tile, std::size_t, std::size_t) {
            evaluate_tile(tile, link.shape(), constants, scratch);
        });
    }
    for_each_tile([&](const Limb* tile, std::size_t first, std::size_t filled) {
        store(tile, filled, [&](std::size_t i) { return images + (first + i) * size; }, scratch);
    });
}

}  // namespace isoforge::core
