// Kernels that move and compare words without arithmetic, so that one of each serves every size.
#pragma once

#include <cstdint>

#include "cuda/batch/geometry.hpp"

namespace isoforge::gpu {

struct Tiling {
    Geometry geometry;
    int degree;
    cudaStream_t stream;
};

// Between little-endian residues of `value_bytes` each and tiles, both on the device. Missing bytes, and the
// rest of the last tile, become zero.
void scatter(const Tiling& tiling, Word* tiles, const std::uint8_t* values, Count elements, int value_bytes);
void gather(const Tiling& tiling, std::uint8_t* values, const Word* tiles, Count elements, int value_bytes);

// out = pattern is zero ? the element of the one tile `substitute` : in.
void replace_zeros(const Tiling& tiling, Word* out, const Word* in, const Word* pattern,
                   const Word* substitute, Count tiles);

// Between any two places, counted in elements, of different tiles.
void copy_elements(const Tiling& tiling, Word* out, Count to, const Word* in, Count from, Count count);

// A search of `count` residues of `width` words for the first that is not below the p of `p_tile`.
struct RangeCheck {
    Geometry geometry;
    const Word* p_tile;
    const Word* values;
    Count count;
    int width;

    // Waits for the stream. Returns at least `count` if every value is below p.
    [[nodiscard]] Count run(Count* scratch, cudaStream_t stream) const;
};

}  // namespace isoforge::gpu
