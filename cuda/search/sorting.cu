#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sequence.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <bit>

#include "cuda/search/kernels.hpp"

namespace isoforge::search {
namespace {

// CUB's algorithms are called twice: for the size of their scratch, and to run.
template <class Algorithm>
void with_scratch(DeviceArray<std::byte>& scratch, Algorithm algorithm) {
    std::size_t bytes = 0;
    ISOFORGE_CUDA_CHECK(algorithm(nullptr, bytes));
    ISOFORGE_CUDA_CHECK(algorithm(scratch.reserve(bytes + 1), bytes));
}

// Copies the seed of each place into its lane. The places past the last seed repeat it.
struct PlaceSeed {
    const std::uint32_t* seeds;
    unsigned seed_count, words;
    std::uint32_t *indices, *rows;
    Size* sizes;

    __device__ void operator()(unsigned place) const {
        if (place >= seed_count) {
            indices[place] = indices[seed_count - 1];
            sizes[place] = sizes[seed_count - 1];
        }
        const std::uint32_t* const seed = seeds + indices[place] * words;
        std::uint32_t* const column = rows + place / warp_lanes * warp_lanes * words + place % warp_lanes;
        for (unsigned i = 0; i < words; ++i) column[i * warp_lanes] = seed[i];
    }
};

// The groups that hold a seed small enough for one head.
struct CountGroups {
    const Size *head_sizes, *seed_sizes;
    unsigned heads, seed_count;
    Size ceiling;

    __device__ std::uint32_t operator()(unsigned head) const {
        if (head == heads) return 0;
        const Size* end =
            thrust::upper_bound(thrust::seq, seed_sizes, seed_sizes + seed_count, ceiling - head_sizes[head]);
        return (end - seed_sizes + warp_lanes - 1) / warp_lanes;
    }
};

}  // namespace

TaskList TaskBuilder::build(Tables& tables, unsigned heads, const std::uint32_t* seeds,
                            const Size* seed_sizes, unsigned seed_count, cudaStream_t stream) {
    const auto on_stream = thrust::cuda::par_nosync.on(stream);
    const thrust::counting_iterator<unsigned> naturals(0);
    const unsigned places = (seed_count + warp_lanes - 1) / warp_lanes * warp_lanes;
    std::uint32_t* const unsorted = unsorted_indices_.reserve(seed_count);
    std::uint32_t* const indices = indices_.reserve(places);
    std::uint32_t* const rows = rows_.reserve(std::size_t{places} * tables.words);
    std::uint32_t* const first_task = first_task_.reserve(heads + 1);
    Size* const sizes = sizes_.reserve(places);

    thrust::sequence(on_stream, unsorted, unsorted + seed_count);
    const int key_bits = std::bit_width(static_cast<unsigned>(tables.ceiling));
    with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, seed_sizes, sizes, unsorted, indices,
                                               seed_count, 0, key_bits, stream);
    });
    thrust::for_each_n(on_stream, naturals, places,
                       PlaceSeed{seeds, seed_count, tables.words, indices, rows, sizes});
    tables.seed_rows = rows;
    tables.seed_sizes = sizes;
    tables.seed_indices = indices;

    const auto groups = thrust::make_transform_iterator(
        naturals, CountGroups{tables.head_sizes, sizes, heads, seed_count, tables.ceiling});
    with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, groups, first_task, heads + 1, stream);
    });
    return {first_task, heads};
}

void SuspectSorter::sort_unique(Suspect* suspects, std::size_t count, unsigned long long* count_left,
                                cudaStream_t stream) {
    static_assert(sizeof(Suspect) == sizeof(std::uint64_t));
    auto* const keys = reinterpret_cast<std::uint64_t*>(suspects);
    std::uint64_t* const sorted = sorted_.reserve(count);
    const auto items = static_cast<unsigned>(count);
    with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, items, 0, 64, stream);
    });
    with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceSelect::Unique(scratch, bytes, sorted, keys, count_left, items, stream);
    });
}

}  // namespace isoforge::search
