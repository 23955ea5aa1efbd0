// CUB and Thrust against the standard library.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>

#include "check.h"

struct Odd {
    __host__ __device__ bool operator()(u32 x) const { return x & 1; }
};
struct Greater {
    __host__ __device__ bool operator()(u32 a, u32 b) const { return a > b; }
};
struct Scramble {
    __host__ __device__ u32 operator()(u32 x) const { return x * 2654435761u >> 20; }
};

__global__ void collectives(const u32* in, u32* blockScan, u32* warpScan, u32* total) {
    __shared__ cub::BlockScan<u32, 256>::TempStorage scan;
    __shared__ cub::BlockReduce<u32, 256>::TempStorage reduce;
    __shared__ cub::WarpScan<u32>::TempStorage warp[8];
    int i = threadIdx.x;
    cub::BlockScan<u32, 256>(scan).InclusiveSum(in[i], blockScan[i]);
    cub::WarpScan<u32>(warp[i / 32]).InclusiveSum(in[i], warpScan[i]);
    u32 sum = cub::BlockReduce<u32, 256>(reduce).Sum(in[i]);
    if (i == 0) *total = sum;
}

void testCollectives() {
    auto v = randomVector<u32>(256), block = v, warp = v;
    Buffer<u32> in(v), blockScan(256), warpScan(256), total(1);
    collectives<<<1, 256>>>(in.p, blockScan.p, warpScan.p, total.p);
    std::inclusive_scan(v.begin(), v.end(), block.begin());
    for (int i = 0; i < 256; i += 32) std::inclusive_scan(&v[i], &v[i] + 32, &warp[i]);
    CHECK(blockScan.host() == block && warpScan.host() == warp && total.host()[0] == block.back());
}

#define CUB(algorithm, ...)                                  \
    do {                                                     \
        size_t bytes = 0;                                    \
        CUDA(cub::algorithm(nullptr, bytes, __VA_ARGS__));   \
        Buffer<char> scratch(bytes);                         \
        CUDA(cub::algorithm(scratch.p, bytes, __VA_ARGS__)); \
    } while (0)

void testDevice(int n) {
    const auto v = randomVector<u32>(n);
    const auto keys = randomVector<u64>(n, 0xF0F0'0000'0F0F'000F);
    Buffer<u32> in(v), out(n), one(1);
    Buffer<u64> keysIn(keys), keysOut(n);
    auto want = v;

    CUB(DeviceRadixSort::SortKeys, in.p, out.p, n);
    std::sort(want.begin(), want.end());
    CHECK(out.host() == want);

    CUB(DeviceRadixSort::SortPairs, keysIn.p, keysOut.p, in.p, out.p, n);
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    auto gotKeys = keysOut.host();
    auto got = out.host();
    for (int i = 0; i < n; ++i) CHECK(gotKeys[i] == keys[order[i]] && got[i] == v[order[i]]);

    CUB(DeviceScan::InclusiveSum, in.p, out.p, n);
    std::inclusive_scan(v.begin(), v.end(), want.begin());
    CHECK(out.host() == want);

    CUB(DeviceReduce::Sum, in.p, one.p, n);
    CHECK(one.host()[0] == want.back());

    CUB(DeviceSelect::If, in.p, out.p, one.p, n, Odd{});
    want.erase(std::copy_if(v.begin(), v.end(), want.begin(), Odd{}), want.end());
    CHECK(out.host(one.host()[0]) == want);

    CUB(DeviceMergeSort::SortKeys, in.p, n, Greater{});
    want = v;
    std::sort(want.begin(), want.end(), Greater{});
    CHECK(in.host() == want);
}

std::vector<u32> host(const thrust::device_vector<u32>& d) {
    std::vector<u32> v(d.size());
    thrust::copy(d.begin(), d.end(), v.begin());
    return v;
}

void testThrust(int n) {
    thrust::device_vector<u32> values(n), keys(n), odd(n);
    thrust::sequence(values.begin(), values.end());
    thrust::transform(values.begin(), values.end(), keys.begin(), Scramble{});
    auto want = host(keys);
    for (int i = 0; i < n; ++i) CHECK(want[i] == Scramble{}(i));
    CHECK(thrust::reduce(keys.begin(), keys.end()) == std::reduce(want.begin(), want.end()));

    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
    std::sort(want.begin(), want.end());
    CHECK(host(keys) == want);
    auto order = host(values);
    for (int i = 0; i < n; ++i) CHECK(want[i] == Scramble{}(order[i]));

    odd.erase(thrust::copy_if(keys.begin(), keys.end(), odd.begin(), Odd{}), odd.end());
    odd.erase(thrust::unique(odd.begin(), odd.end()), odd.end());
    thrust::sort(odd.begin(), odd.end(), Greater{});
    std::erase_if(want, [](u32 x) { return x % 2 == 0; });
    want.erase(std::unique(want.begin(), want.end()), want.end());
    std::reverse(want.begin(), want.end());
    CHECK(host(odd) == want);
}

int main(int argc, char** argv) {
    testCollectives();
    for (int n : {1, 1001, argc > 1 ? atoi(argv[1]) : 150'001}) testDevice(n), testThrust(n);
}
