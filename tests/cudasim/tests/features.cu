// Language features, divergence, synchronisation and the runtime API.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cmath>
#include <cuda/atomic>
#include <string>

#include "check.h"

namespace cg = cooperative_groups;

struct Record {
    u32 word[5];
    char tag;
};

__host__ __device__ __noinline__ u32 fibonacci(u32 n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__host__ __device__ __noinline__ Record bump(Record r, u32 i) { return ++r.word[i % 5], r.tag += i, r; }
__host__ __device__ __noinline__ void twice(u32* p) { *p *= 2; }
__host__ __device__ __noinline__ void thrice(u32* p) { *p *= 3; }

struct Shape {
    __host__ __device__ virtual u32 sides() const { return 3; }
};
struct Square : Shape {
    __host__ __device__ u32 sides() const override { return 4; }
};

// Ordinary C++, so the host compiler supplies the expected answer.
__host__ __device__ u64 mixture(u64 a, u64 b) {
    u64 h = 0;
    auto mix = [&](u64 x) { h = (h ^ x ^ h >> 29) * 0x9E3779B97F4A7C15; };
    u32 x = a, y = b;
    int32_t s = x, t = y | 1;
    mix(a / (b >> y % 64 | 1)), mix(a % (b >> x % 64 | 1)), mix(int64_t(a) / (int64_t(b) >> 20 | 2)),
        mix(x / (y >> 9 | 1));
    mix(s / (t >> 8 | 2)), mix(s % 1000), mix(x % 7), mix(int64_t(s) * t), mix(int64_t(a) >> y % 64),
        mix(s >> y % 32);
    unsigned __int128 wide = (unsigned __int128)a * b + a;
    mix(wide >> 64), mix(wide >> y % 128), mix(wide % (b | 1)),
        mix((__int128(int64_t(a)) * int64_t(b)) >> 64);
    mix(int8_t(x) * int16_t(y)), mix(uint16_t(x) / (uint8_t(y) | 1)), mix(int16_t(x) >> 3),
        mix(x << y % 32 | x >> (-y % 32));
    mix(s < t ? s : t), mix(a > b ? a : b), mix(std::abs(s >> 1)), mix((x >> 5 & 0x3FF) | (y & ~0x3FFu));
    double d = double(a) / 3, e = std::fma(d, 1e-9, double(s));
    mix(d), mix(int64_t(e)), mix(std::sqrt(d)), mix(int64_t(std::floor(float(s) / 7))), mix(float(a >> 1)),
        mix(d > e);
    Record r = bump({{x, y, 3, 4, 5}, 'a'}, x & 15);
    (x & 1 ? twice : thrice)(&r.word[y % 5]);
    mix(r.word[x % 5] + r.word[y % 5] + r.tag), mix(fibonacci(y % 9));
    Shape triangle;
    Square square;
    const Shape* volatile shape = y & 2 ? &triangle : &square;
    mix(shape->sides());
    for (u32 i = 0; i < x % 11; ++i) switch ((y + i) % 9) {
            case 0: mix(1); break;
            case 1: continue;
            case 2: mix(a); [[fallthrough]];
            case 3: mix(b); break;
            case 4: return h;
            case 5: h += 5; break;
            default: h ^= i;
        }
    return h;
}

__global__ void mixtures(u64* a, const u64* b) {
    int i = (blockIdx.y * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    a[i] = mixture(a[i], b[i]);
}

__device__ u32 failedLine;
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicCAS(&failedLine, 0, __LINE__))

__global__ void warps() {
    u32 lane = threadIdx.x % 32;
    EXPECT(__shfl_up_sync(~0u, lane, 2, 8) == (lane % 8 < 2 ? lane : lane - 2));
    EXPECT(__shfl_down_sync(~0u, u64(lane) << 40, 3) >> 40 == (lane > 28 ? lane : lane + 3));
    EXPECT(__match_any_sync(~0u, u64(lane % 4) << 32) == 0x11111111u << lane % 4);
    EXPECT(__reduce_add_sync(~0u, lane) == 496), EXPECT(__reduce_min_sync(~0u, int(lane) - 5) == -5);
    EXPECT(__any_sync(~0u, lane == 3)), EXPECT(!__all_sync(~0u, lane != 3));
    EXPECT(cg::reduce(cg::tiled_partition<4>(cg::this_thread_block()), lane, cg::greater<u32>()) ==
           (lane | 3));
    u32 other;
    if (lane & 1) {  // two shuffles that meet from different branches
        EXPECT(__activemask() == 0xAAAAAAAA);
        asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1; // odd" : "=r"(other) : "r"(lane + 100));
    } else {
        asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1; // even" : "=r"(other) : "r"(lane + 200));
    }
    EXPECT(other == (lane ^ 1) + (lane & 1 ? 200 : 100));
    if (threadIdx.x >= 70) return;
    EXPECT(__syncthreads_count(threadIdx.x < 40) == 40);
}

__global__ void roundings(float one, double big) {
    EXPECT(__fmaf_ru(one, one, 1e-20f) > one), EXPECT(__fmaf_rz(one, one, -1e-20f) < one);
    EXPECT(__fmaf_rn(one, one, 1e-20f) == one);
    EXPECT(__fma_rz(big - 1, big - 1, 0) < __fma_ru(big - 1, big - 1, 0)),
        EXPECT(__dadd_rd(big, -1e-9) < big);
    EXPECT(__ull2double_rz(~u64(one - 1)) < 0x1p64), EXPECT(__float2int_rn(2.5f * one) == 2),
        EXPECT(__double2uint_rz(big) == ~0u);
    EXPECT(fabs(exp(double(one)) - M_E) < 1e-15), EXPECT(fabs(sin(big) - 0.8742173026236351) < 1e-15);
}

// Every thread takes one lock, and the first block waits for the last.
__device__ int mutex, arrivals;
__global__ void locks(int* counter) {
    cuda::atomic_ref<int, cuda::thread_scope_device> lock(mutex);
    while (lock.exchange(1, cuda::memory_order_acquire)) {
    }
    ++*counter;
    lock.store(0, cuda::memory_order_release);
    atomicAdd(&arrivals, 1);
    if (blockIdx.x == 0)
        while (atomicAdd(&arrivals, 0) < gridDim.x * blockDim.x) __nanosleep(10);
}

__global__ void gridBarrier(u32* slots) {
    slots[blockIdx.x] = blockIdx.x;
    cg::this_grid().sync();
    EXPECT(slots[gridDim.x - 1 - blockIdx.x] == gridDim.x - 1 - blockIdx.x);
}

__managed__ u32 managed = 5;
__device__ u32 primes[] = {2, 3, 5}, *secondPrime = &primes[1];
__global__ void symbols(const __grid_constant__ Record r, int last) {
    extern __shared__ u32 big[];
    big[last] = *secondPrime + r.word[last % 5];
    managed += big[last];
    printf("printf %d %s %llx %.1f|%3c\n", -1, "text", 1ull << 40, 1.5, r.tag);
}

__global__ void store(int* p, int value) { *p = value; }

void testKernels() {
    auto a = randomVector<u64>(3000), b = randomVector<u64>(3000);
    Buffer da(a), db(b);
    mixtures<<<dim3(1, 30), dim3(20, 5)>>>(da.p, db.p);
    auto got = da.host();
    for (size_t i = 0; i < a.size(); ++i) CHECK(got[i] == mixture(a[i], b[i]));

    warps<<<2, 96>>>();
    roundings<<<1, 1>>>(1, 0x1p52);
    Buffer counter(std::vector{0});
    locks<<<4, 48>>>(counter.p);
    CHECK(counter.host()[0] == 4 * 48);
    Buffer<u32> slots(20);
    void* args[] = {&slots.p};
    CUDA(cudaLaunchCooperativeKernel((void*)gridBarrier, 20, 1, args));
    CUDA(cudaFuncSetAttribute(symbols, cudaFuncAttributeMaxDynamicSharedMemorySize, 100'000));
    symbols<<<1, 1, 100'000>>>({{0, 0, 0, 0, 10}, 'z'}, 24'999);
    u32 line;
    CUDA(cudaMemcpyFromSymbol(&line, failedLine, 4));
    if (line) printf("EXPECT failed on line %u\n", line);
    CHECK(!line && managed == 18);
}

void testStreams() {
    cudaStream_t producer, consumer;
    cudaEvent_t done;
    int *d, *pinned;
    CUDA(cudaStreamCreate(&producer));
    CUDA(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking));
    CUDA(cudaEventCreate(&done));
    CUDA(cudaMallocHost(&pinned, 4));
    CUDA(cudaMallocAsync(&d, 4, producer));
    cudaLaunchConfig_t config{.gridDim = 1, .blockDim = 1, .stream = producer};
    CUDA(cudaLaunchKernelEx(&config, store, d, 42));
    CUDA(cudaEventRecord(done, producer));
    CUDA(cudaStreamWaitEvent(consumer, done));
    CUDA(cudaMemcpyAsync(pinned, d, 4, cudaMemcpyDefault, consumer));
    CUDA(cudaFreeAsync(d, consumer));
    while (cudaStreamQuery(consumer) == cudaErrorNotReady) {
    }
    CHECK(*pinned == 42);
    CUDA(cudaEventDestroy(done));
    CUDA(cudaStreamDestroy(producer));
    CUDA(cudaGetLastError());
}

void testPools() {
    cudaMemPool_t pool, current;
    cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                .location = {cudaMemLocationTypeDevice, 0},
                                .maxSize = 32 << 20};
    auto read = [&](cudaMemPoolAttr which) {
        u64 value;
        CUDA(cudaMemPoolGetAttribute(pool, which, &value));
        return value;
    };
    u64 threshold = UINT64_MAX;
    int *a, *b, value;
    CUDA(cudaMemPoolCreate(&pool, &properties));
    CUDA(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    CUDA(cudaMallocFromPoolAsync(&a, 20 << 20, pool, 0));
    CUDA(cudaDeviceSetMemPool(0, pool));
    CHECK(cudaMallocAsync(&b, 20 << 20, 0) == cudaErrorMemoryAllocation);
    CUDA(cudaFreeAsync(a, 0));
    CUDA(cudaMallocAsync(&b, 16 << 20, 0));
    CHECK(read(cudaMemPoolAttrUsedMemCurrent) == 16 << 20 && read(cudaMemPoolAttrUsedMemHigh) == 20 << 20);
    CHECK(read(cudaMemPoolAttrReleaseThreshold) == threshold);

    cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
    CUDA(cudaMemPoolSetAccess(pool, &access, 1));
    CUDA(cudaMemPoolDestroy(pool));
    CUDA(cudaDeviceGetMemPool(&current, 0));
    CHECK(current != pool);
    CUDA(cudaDeviceReset());  // the allocation outlives both its pool and a reset
    CUDA(cudaSetDevice(1));
    store<<<1, 1>>>(b, 7);
    CUDA(cudaMemcpy(&value, b, 4, cudaMemcpyDefault));
    CHECK(value == 7);
}

void testQueries() {
    char id[2][13];
    for (int device : {0, 1}) CUDA(cudaDeviceGetPCIBusId(id[device], 13, device));
    CHECK(strlen(id[0]) == 12 && strcmp(id[0], id[1]));

    size_t shared;
    int fitting, tooMuch;
    CUDA(cudaOccupancyAvailableDynamicSMemPerBlock(&shared, store, 7, 128));
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, store, 128, shared));
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&tooMuch, store, 128, shared + 1));
    CHECK(fitting == 7 && tooMuch == 6);
}

int main(int argc, char** argv) {
    std::string mode = argc > 1 ? argv[1] : "";
    int count = 0, *p;
    if (mode == "query") {
        cudaDeviceProp properties = {};
        cudaGetDeviceCount(&count), cudaGetDeviceProperties(&properties, 0);
        printf("%d devices, %d SMs, %s\n", count, properties.multiProcessorCount,
               cudaGetErrorName(cudaMalloc(&p, 40ull << 30)));
    } else if (mode == "sticky") {
        store<<<1, 1>>>(nullptr, 0);
        CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress && cudaGetLastError() && cudaMalloc(&p, 4));
        CHECK(cudaDeviceReset() && cudaMalloc(&p, 4) == cudaErrorIllegalAddress);
    } else if (mode == "two-devices") {
        testPools(), testQueries();
    } else {
        testKernels(), testStreams();
    }
}
