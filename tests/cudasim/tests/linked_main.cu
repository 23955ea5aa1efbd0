#include "check.h"

extern __constant__ unsigned offset;
__device__ unsigned cube(unsigned x);

__global__ void cubes(u32* out) { out[threadIdx.x] = cube(threadIdx.x) + offset; }

int main() {
    Buffer<u32> out(3);
    cubes<<<1, 3>>>(out.p);
    CHECK(out.host() == std::vector<u32>{7, 8, 15});
}
