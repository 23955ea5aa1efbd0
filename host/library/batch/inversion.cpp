// Montgomery's trick as a tree: the same three products an element as a running product, but each level is
// one element-wise multiplication. The host inverts the last tile, since a lone inversion is slow on a GPU.
#include "host/library/batch/batch.hpp"

namespace isoforge::core {
namespace {

// The inverses, and every level of the tree. A level is half the one below, rounded up.
std::size_t scratch_for(std::size_t tiles) { return 3 * tiles + std::bit_width(tiles); }

}  // namespace

void Batch::invert(std::byte* out, const std::byte* a, std::size_t tiles) {
    const std::size_t chunk = std::clamp<std::size_t>(layout().scratch_tiles / 3, 1, tiles);
    std::byte* const scratch = borrow(scratch_for(chunk));
    for (std::size_t first = 0; first < tiles; first += chunk) {
        invert_chunk(out + offset(first), a + offset(first), std::min(chunk, tiles - first), scratch);
    }
}

void Batch::invert_chunk(std::byte* out, const std::byte* a, std::size_t tiles, std::byte* scratch) {
    // Tile i of a level pairs with tile i + upper. An odd one out, in the middle, moves up unchanged.
    struct Level {
        std::byte* values;
        std::size_t tiles;
        [[nodiscard]] std::size_t pairs() const { return tiles / 2; }
        [[nodiscard]] std::size_t upper() const { return tiles - pairs(); }
    };
    std::byte* const inverses = scratch;
    Level top{scratch + offset(tiles), tiles};
    engine_->replace_zeros(top.values, a, a, ones_.data(), tiles);

    std::vector<Level> levels;
    while (top.tiles > 1) {
        const Level level = levels.emplace_back(top);
        top = {level.values + offset(level.tiles), level.upper()};
        multiply(top.values, level.values, level.values + offset(level.upper()), level.pairs());
        if (level.upper() > level.pairs()) {
            const std::size_t middle = offset(level.pairs());
            engine_->run(top.values + middle, level.values + middle, 1, {});
        }
    }

    engine_->run(inverses, top.values, 1, {});
    engine_->edit_on_host(inverses, [this](std::uint8_t* bytes) { invert_tile(bytes); });

    for (; !levels.empty(); levels.pop_back()) {
        const Level& level = levels.back();
        const std::size_t upper = offset(level.upper());
        multiply(inverses + upper, inverses, level.values, level.pairs());
        multiply(inverses, inverses, level.values + upper, level.pairs());
    }
    engine_->replace_zeros(out, inverses, a, zeros_.data(), tiles);
}

void Batch::invert_tile(std::uint8_t* bytes) {
    const std::size_t count = host_elements_.size() / (2 * field_.limbs());
    const std::size_t size = field_.encoded_size();
    Limb* const values = host_elements_.data();
    Limb* const inverses = values + count * field_.limbs();
    for (std::size_t i = 0; i < count; ++i) {
        static_cast<void>(field_.decode(values + i * field_.limbs(), bytes + i * size));
    }
    field_.invert_many(inverses, values, count);
    for (std::size_t i = 0; i < count; ++i) field_.encode(bytes + i * size, inverses + i * field_.limbs());
}

}  // namespace isoforge::core
