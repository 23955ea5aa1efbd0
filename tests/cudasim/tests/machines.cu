// Prints what a machine answers to the calls that differ from one to the next.
#include "check.h"

__global__ void kernel() {}

int main() {
    cudaDeviceProp properties = {};
    cudaGetDeviceProperties(&properties, 0);
    int blocks = 0;
    const cudaError_t loaded = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 32, 8192);
    void* memory;
    std::printf("sm_%d%d: %d blocks, %s; pool: %s\n", properties.major, properties.minor, blocks,
                cudaGetErrorName(loaded), cudaGetErrorName(cudaMallocAsync(&memory, 1, nullptr)));
}
