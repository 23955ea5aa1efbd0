#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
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

// Writes a product mod 2^(32 * words), with its words `stride` apart. The host would take several times
// longer over this than over all the rest of a sweep.
__device__ void multiply_out(const FactoredList& list, unsigned entry, unsigned words, std::uint32_t* out,
                             unsigned stride) {
    unsigned length = list.first_words;
    for (unsigned i = 0; i < words; ++i) out[i * stride] = i < length ? list.first[i] : 0;
    while (entry != 0) {
        std::uint64_t factor = 1;
        for (; entry != 0; entry = list.entries[entry].parent) {
            const std::uint64_t more = factor * list.factors[list.entries[entry].progression];
            if (more > UINT32_MAX) break;
            factor = more;
        }
        length = min(length + 1, words);
        std::uint64_t carry = 0;
        for (unsigned i = 0; i < length; ++i, carry >>= 32) {
            carry += out[i * stride] * factor;
            out[i * stride] = static_cast<std::uint32_t>(carry);
        }
    }
}

struct PlaceHead {
    FactoredList heads;
    unsigned words;
    std::uint32_t* values;
    Size* sizes;

    __device__ void operator()(unsigned head) const {
        sizes[head] = heads.first_size + heads.entries[head].size;
        multiply_out(heads, head, words, values + head * words, 1);
    }
};

struct KeySeed {
    const ListEntry* entries;
    std::uint32_t* indices;
    Size* weights;

    __device__ void operator()(unsigned seed) const {
        indices[seed] = seed;
        weights[seed] = entries[seed].weight;
    }
};

// Puts the seed of each place into its lane. The places past the last seed repeat it.
struct PlaceSeed {
    FactoredList seeds;
    unsigned words;
    std::uint32_t *indices, *rows;
    Size* sizes;

    __device__ void operator()(unsigned place) const {
        if (place >= seeds.count) indices[place] = indices[seeds.count - 1];
        sizes[place] = seeds.entries[indices[place]].size;
        std::uint32_t* const column = rows + place / warp_lanes * warp_lanes * words + place % warp_lanes;
        multiply_out(seeds, indices[place], words, column, warp_lanes);
    }
};

// The groups that hold a seed light enough for one head.
struct CountGroups {
    FactoredList heads;
    const Size* seed_weights;
    unsigned seed_count;
    Size pair_weight;

    __device__ std::uint64_t operator()(unsigned head) const {
        if (head == heads.count) return 0;
        const Size room = max(pair_weight - heads.entries[head].weight, 0);
        const Size* end = thrust::upper_bound(thrust::seq, seed_weights, seed_weights + seed_count, room);
        return (end - seed_weights + warp_lanes - 1) / warp_lanes;
    }
};

}  // namespace

TaskList TaskBuilder::build(Tables& tables, const FactoredList& heads, const FactoredList& seeds,
                            Size pair_weight, cudaStream_t stream) {
    const auto on_stream = thrust::cuda::par_nosync.on(stream);
    const thrust::counting_iterator<unsigned> naturals(0);
    const PlaceHead place_head{heads, tables.words, heads_.reserve(std::size_t{heads.count} * tables.words),
                               head_sizes_.reserve(heads.count)};
    thrust::for_each_n(on_stream, naturals, heads.count, place_head);
    tables.heads = place_head.values;
    tables.head_sizes = place_head.sizes;

    const unsigned places = (seeds.count + warp_lanes - 1) / warp_lanes * warp_lanes;
    const KeySeed unsorted{seeds.entries, unsorted_indices_.reserve(seeds.count),
                           unsorted_weights_.reserve(seeds.count)};
    const PlaceSeed sorted{seeds, tables.seed_words, indices_.reserve(places),
                           rows_.reserve(std::size_t{places} * tables.seed_words), sizes_.reserve(places)};
    thrust::for_each_n(on_stream, naturals, seeds.count, unsorted);
    Size* const weights = weights_.reserve(seeds.count);
    const int key_bits = std::bit_width(static_cast<unsigned>(pair_weight) | 1);
    with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, unsorted.weights, weights, unsorted.indices,
                                               sorted.indices, seeds.count, 0, key_bits, stream);
    });
    thrust::for_each_n(on_stream, naturals, places, sorted);
    tables.seed_rows = sorted.rows;
    tables.seed_sizes = sorted.sizes;
    tables.seed_indices = sorted.indices;

    std::uint64_t* const first_task = first_task_.reserve(heads.count + 1);
    const auto groups =
        thrust::make_transform_iterator(naturals, CountGroups{heads, weights, seeds.count, pair_weight});
    with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, groups, first_task, heads.count + 1, stream);
    });
    return {first_task, heads.count};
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
