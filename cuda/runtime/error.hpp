#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace isoforge::gpu {

// A failed CUDA call, with its expression and place.
class Error : public std::runtime_error {
public:
    Error(cudaError_t code, const char* expression, const char* file, int line);
    cudaError_t code() const { return code_; }

private:
    cudaError_t code_;
};

inline void check(cudaError_t code, const char* expression, const char* file, int line) {
    if (code == cudaSuccess) return;
    cudaGetLastError();  // or the next launch would report this failure again
    throw Error(code, expression, file, line);
}

}  // namespace isoforge::gpu

#define ISOFORGE_CUDA_CHECK(call) ::isoforge::gpu::check((call), #call, __FILE__, __LINE__)
