// kernels.cu is compiled once for each of several emitted headers, and lists itself here.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace isoforge::test {

struct EmittedKernels {
    const char* prime;
    bool (*passes_self_test)();
    std::string (*drive)(const std::string& records);
    // r = a * b in Fp[i] with i^2 = -1, for `count` elements in device memory, in a batch's exported layout.
    void (*multiply_exported)(std::uint32_t* r, const std::uint32_t* a, const std::uint32_t* b,
                              unsigned count, std::size_t width, void* stream);
};

inline std::vector<EmittedKernels>& emitted_kernels() {
    static std::vector<EmittedKernels> all;
    return all;
}

}  // namespace isoforge::test
