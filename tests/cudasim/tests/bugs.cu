// Planted bugs, chosen by name. None checks an error code: cudasim must report each one itself.
#include <cassert>
#include <string>

#include "check.h"

__constant__ int table[4];

__global__ void store(int* p, int i) { p[i] = 1; }
__global__ void load(int* out, const int* p) { *out = *p; }
__global__ void constantAt(int* out, int i) { *out = table[i]; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void asserts(int x) { assert(x == 1); }
__global__ void unknown() { asm volatile("pmevent 1;"); }
__global__ void spin(volatile int* flag) {
    while (*flag != 1) {
    }
}
__global__ void endless(int step) {
    for (int i = 1; i; i += step) asm volatile("");
}
__global__ void outsider(int* out) { *out = __shfl_sync(1, threadIdx.x, 0); }

__global__ void sharedAt(int* out, int bytes) {
    __shared__ int a[32], b[32];
    b[threadIdx.x] = 1;
    __syncthreads();
    *out = *(int*)((char*)a + bytes) + b[bytes % 32];
}

__global__ void dynamicAt(int i) {
    extern __shared__ volatile int dynamic[];
    dynamic[i] = 1;
}

__global__ void localAt(int* out, int i) {
    volatile int a[8] = {};
    *out = a[i];
}

__global__ void shuffleAlone(int* out) {
    if (threadIdx.x < 16) *out = __shfl_sync(~0u, threadIdx.x, 0);
    __syncthreads();
}

__global__ void twoBarriers() { asm volatile("bar.sync %0;" ::"r"(threadIdx.x / 32)); }

__global__ void divergent() {
    if (threadIdx.x & 1)
        asm volatile("bar.sync 0; // odd");
    else
        asm volatile("bar.sync 0; // even");
}

__global__ void neighbour(int* out, int distance) {
    __shared__ int a[64];
    a[threadIdx.x] = 7;
    out[threadIdx.x] = a[threadIdx.x ^ distance];
}

__global__ void hungry(int* p) {
    int a[128];
#pragma unroll
    for (int i = 0; i < 128; ++i) a[i] = ((volatile int*)p)[i];
#pragma unroll
    for (int i = 0; i < 128; ++i) ((volatile int*)p)[i] = a[127 - i];
}

int main(int, char** argv) {
    std::string bug = argv[1];
    int *d, *pinned, host[101] = {};
    cudaStream_t stream;
    cudaMalloc(&d, 400), cudaMallocHost(&pinned, 4),
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    auto show = [&] { cudaMemcpy(host, d, 4, cudaMemcpyDeviceToHost), printf("value %x\n", host[0]); };

    if (bug == "overrun") store<<<1, 1>>>(d, 100);
    if (bug == "underrun") store<<<1, 1>>>(d, -1);
    if (bug == "misaligned") load<<<1, 1>>>(d, (int*)((char*)d + 2));
    if (bug == "null") store<<<1, 1>>>(nullptr, 3);
    if (bug == "host-pointer") store<<<1, 1>>>(host, 0);
    if (bug == "device-pointer") return *(volatile int*)d;
    if (bug == "use-after-free") store<<<1, 1>>>(d, 0), cudaFree(d), store<<<1, 1>>>(d, 0);
    if (bug == "double-free") cudaFree(d), cudaFree(d);
    if (bug == "shared-overrun") sharedAt<<<1, 32>>>(d, 128);
    if (bug == "shared-misaligned") sharedAt<<<1, 32>>>(d, 2);
    if (bug == "dynamic-overrun") dynamicAt<<<1, 1, 16>>>(4);
    if (bug == "local-overrun") localAt<<<1, 1>>>(d, 8);
    if (bug == "constant-overrun") constantAt<<<1, 1>>>(d, 4);
    if (bug == "fresh-global") show();
    if (bug == "fresh-shared") neighbour<<<1, 32>>>(d, 32), show();
    if (bug == "missing-barrier") neighbour<<<1, 64>>>(d, 32), show();
    if (bug == "missing-syncwarp") neighbour<<<1, 32>>>(d, 1);
    if (bug == "missing-sync") store<<<1, 1, 0, stream>>>(d, 0), show();
    if (bug == "missing-host-sync") store<<<1, 1>>>(pinned, 0), printf("value %x\n", *pinned);
    if (bug == "big-block") store<<<1, 1025>>>(d, 0);
    if (bug == "zero-grid") store<<<0, 1>>>(d, 0);
    if (bug == "big-shared") dynamicAt<<<1, 1, 48 * 1024 + 1>>>(0);
    if (bug == "launch-bounds") bounded<<<1, 65>>>();
    if (bug == "registers") hungry<<<1, 1024>>>(d);
    if (bug == "shuffle-deadlock") shuffleAlone<<<1, 32>>>(d);
    if (bug == "barrier-deadlock") twoBarriers<<<1, 64>>>();
    if (bug == "divergent-barrier") divergent<<<1, 32>>>();
    if (bug == "spin-deadlock") spin<<<2, 64>>>(d);
    if (bug == "endless-loop") endless<<<1, 1>>>(0);
    if (bug == "member-mask") outsider<<<1, 2>>>(d);
    if (bug == "direction") cudaMemcpy(host, d, 4, cudaMemcpyHostToDevice);
    if (bug == "long-copy") cudaMemcpy(d, host, 404, cudaMemcpyHostToDevice);
    if (bug == "other-device") cudaSetDevice(1), store<<<1, 1>>>(d, 0);
    if (bug == "pool-peer") cudaMallocAsync(&d, 4, stream), cudaDeviceSynchronize(), cudaSetDevice(1);
    if (bug == "pool-peer") cudaDeviceEnablePeerAccess(0, 0), store<<<1, 1>>>(d, 0);
    if (bug == "early-kernel")
        cudaMallocAsync(&d, 4, stream), store<<<1, 1>>>(d, 0), cudaStreamSynchronize(0);
    if (bug == "early-copy") cudaMallocAsync(&d, 4, stream), show();
    if (bug == "after-reset") cudaDeviceReset(), cudaStreamSynchronize(stream);
    if (bug == "host-function")
        cudaLaunchHostFunc(stream, [](void* p) { cudaFree(p); }, d), cudaDeviceSynchronize();
    if (bug == "event-devices") {
        cudaEvent_t e[2];
        for (int i : {0, 1})
            cudaSetDevice(i), cudaEventCreate(&e[i]), cudaEventRecord(e[i]), cudaDeviceSynchronize();
        float ms;
        cudaEventElapsedTime(&ms, e[0], e[1]);
    }
    if (bug == "assert") asserts<<<1, 1>>>(0);
    if (bug == "unknown-instruction") unknown<<<1, 1>>>();
    if (bug == "unknown-api") cudaGraphCreate(nullptr, 0);
}
