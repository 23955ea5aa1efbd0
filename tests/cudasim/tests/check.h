// Shared by the self-test programs.
#pragma once
#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

using u32 = uint32_t;
using u64 = uint64_t;

#define CHECK(...)                                                                              \
    do                                                                                          \
        if (!(__VA_ARGS__))                                                                     \
            std::printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__), std::exit(1); \
    while (0)
#define CUDA(...) CHECK((__VA_ARGS__) == cudaSuccess)

inline std::mt19937_64 rng(1);

template <class T>
struct Buffer {
    T* p;
    size_t n;
    explicit Buffer(size_t n) : n(n) { CUDA(cudaMalloc(&p, n * sizeof(T))); }
    explicit Buffer(const std::vector<T>& v) : Buffer(v.size()) {
        CUDA(cudaMemcpy(p, v.data(), n * sizeof(T), cudaMemcpyHostToDevice));
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(p); }
    std::vector<T> host(size_t count = SIZE_MAX) const {
        std::vector<T> v(std::min(count, n));
        CUDA(cudaMemcpy(v.data(), p, v.size() * sizeof(T), cudaMemcpyDeviceToHost));
        return v;
    }
};

template <class T>
std::vector<T> randomVector(size_t n, u64 mask = UINT64_MAX) {
    std::vector<T> v(n);
    for (T& x : v) x = T(rng() & mask);
    return v;
}
