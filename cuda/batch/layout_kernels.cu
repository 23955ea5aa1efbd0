#include "cuda/batch/device/tile.cuh"
#include "cuda/batch/layout_kernels.hpp"
#include "cuda/runtime/launch.hpp"

namespace isoforge::gpu {
namespace {

// A block takes one tile. Its threads walk the plain side in order, and the cache gathers the other side.
// Calls visit(index of a word in its value, its place in the tiles, its first plain byte, its plain bytes).
template <class Visit>
__device__ void walk_tile(Tiling tiling, Count elements, int value_bytes, int width, Visit visit) {
    const Geometry geometry = tiling.geometry;
    const int values = geometry.tile_values() * tiling.degree;
    for (int i = threadIdx.x; i < values * width; i += block_threads) {
        const int value = i / width;
        const int word = i % width;
        const Count part = Count{blockIdx.x} * tiling.degree + value % tiling.degree;
        const Count index = Count{blockIdx.x} * values + value;
        const int bytes = index < elements * tiling.degree ? min(value_bytes - 4 * word, 4) : 0;
        visit(word, part * geometry.tile_words() + geometry.position(value / tiling.degree, word),
              index * value_bytes + 4 * word, bytes);
    }
}

__global__ void scatter_tile(Tiling tiling, Word* tiles, const std::uint8_t* values, Count elements,
                             int value_bytes) {
    const auto read = [=](int /*word*/, Count place, Count first, int bytes) {
        Word word = 0;
#pragma unroll
        for (int i = 0; i < 4; ++i) word |= i < bytes ? Word{values[first + i]} << 8 * i : 0;
        tiles[place] = word;
    };
    walk_tile(tiling, elements, value_bytes, tiling.geometry.value_words(), read);
}

__global__ void gather_tile(Tiling tiling, std::uint8_t* values, const Word* tiles, Count elements,
                            int value_bytes) {
    const auto write = [=](int word_index, Count place, Count first, int bytes) {
        const Word word = word_index < tiling.geometry.value_words() ? tiles[place] : 0;
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            if (i < bytes) values[first + i] = static_cast<std::uint8_t>(word >> 8 * i);
        }
    };
    walk_tile(tiling, elements, value_bytes, (value_bytes + 3) / 4, write);
}

// A pair of words is one 64-bit word here, and a tile is `rows` rows of them.
__global__ void replace_zero_elements(Count* out, const Count* in, const Count* pattern,
                                      const Count* substitute, Count tiles, int rows, int group) {
    if (own_tile() >= tiles) return;
    const Count first = own_tile() * rows * warp_threads + lane();
    Count any = 0;
    for (int row = 0; row < rows; ++row) any |= pattern[first + row * warp_threads];
    const Count voters = ((Count{1} << group) - 1) << (lane() & -group);
    const Count keep = (__ballot_sync(~0U, any != 0) & voters) != 0 ? ~Count{0} : 0;
    for (int row = 0; row < rows; ++row) {
        const Count other = substitute[row * warp_threads + lane()];
        out[first + row * warp_threads] = other ^ ((other ^ in[first + row * warp_threads]) & keep);
    }
}

// `to`, `from` and `count` are in threads' shares of an element.
__global__ void copy_shares(Count* out, Count to, const Count* in, Count from, Count count, int rows) {
    const Count share = own_tile() * warp_threads + lane();
    if (share >= count) return;
    const auto place = [=](Count index, int row) {
        return (index / warp_threads * rows + row) * warp_threads + index % warp_threads;
    };
    for (int row = 0; row < rows; ++row) out[place(to + share, row)] = in[place(from + share, row)];
}

unsigned tiles_for(const Tiling& tiling, Count elements) {
    return static_cast<unsigned>((elements - 1) / tiling.geometry.tile_values() + 1);
}

}  // namespace

void scatter(const Tiling& tiling, Word* tiles, const std::uint8_t* values, Count elements, int value_bytes) {
    launch(scatter_tile, {tiles_for(tiling, elements), block_threads, tiling.stream}, tiling, tiles, values,
           elements, value_bytes);
}

void gather(const Tiling& tiling, std::uint8_t* values, const Word* tiles, Count elements, int value_bytes) {
    launch(gather_tile, {tiles_for(tiling, elements), block_threads, tiling.stream}, tiling, values, tiles,
           elements, value_bytes);
}

void copy_elements(const Tiling& tiling, Word* out, Count to, const Word* in, Count from, Count count) {
    if (count == 0) return;
    const int group = tiling.geometry.group;
    launch(copy_shares, {blocks_for(tiles_for(tiling, count)), block_threads, tiling.stream},
           reinterpret_cast<Count*>(out), to * group, reinterpret_cast<const Count*>(in), from * group,
           count * group, tiling.degree * tiling.geometry.words / 2);
}

void replace_zeros(const Tiling& tiling, Word* out, const Word* in, const Word* pattern,
                   const Word* substitute, Count tiles) {
    const auto pairs = [](const Word* words) { return reinterpret_cast<const Count*>(words); };
    launch(replace_zero_elements, {blocks_for(tiles), block_threads, tiling.stream},
           reinterpret_cast<Count*>(out), pairs(in), pairs(pattern), pairs(substitute), tiles,
           tiling.degree * tiling.geometry.words / 2, tiling.geometry.group);
}

}  // namespace isoforge::gpu
