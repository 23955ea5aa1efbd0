// Kernels such as a user would write. The compiler has included an emitted header before this file.
#include "cuda/runtime/buffer.hpp"
#include "tests/finder/emit/driver.h"
#include "tests/finder/emit/kernels.hpp"

namespace isoforge::test {
namespace {

using Residue = fp_word[FP_WORDS];

constexpr unsigned block_size = 32;

__global__ void self_test_kernel(int* failed) { *failed = fp_self_test(); }

__global__ void __launch_bounds__(block_size)
    product_kernel(uint32_t* r, const uint32_t* a, const uint32_t* b, unsigned count, size_t width) {
#if FP_HAS_FP2
    const unsigned i = blockIdx.x * block_size + threadIdx.x;
    if (i >= count) return;
    fp2_element x, y;
    fp2_load(&x, a, i, width);
    fp2_load(&y, b, i, width);
    fp2_mul(&x, &x, &y);
    fp2_store(r, i, &x, width);
#endif
}

bool passes_self_test() {
    const gpu::DeviceBuffer<int> on_device(1);
    self_test_kernel<<<1, 1>>>(on_device.data());
    ISOFORGE_CUDA_CHECK(cudaGetLastError());
    int failed = 1;
    ISOFORGE_CUDA_CHECK(cudaMemcpy(&failed, on_device.data(), sizeof failed, cudaMemcpyDeviceToHost));
    return failed == 0;
}

std::string drive(const std::string& records) {
    const unsigned count = records.size() / sizeof(Residue) / driver_inputs;
    std::string answers(count * driver_outputs * sizeof(Residue), '\0');
    ISOFORGE_CUDA_CHECK(run_records(answers.data(), records.data(), count));
    return answers;
}

void multiply_exported(uint32_t* r, const uint32_t* a, const uint32_t* b, unsigned count, size_t width,
                       void* stream) {
    const unsigned blocks = (count + block_size - 1) / block_size;
    product_kernel<<<blocks, block_size, 0, static_cast<cudaStream_t>(stream)>>>(r, a, b, count, width);
    ISOFORGE_CUDA_CHECK(cudaGetLastError());
}

[[maybe_unused]] const EmittedKernels listed =
    emitted_kernels().emplace_back(EmittedKernels{EMITTED_PRIME, passes_self_test, drive, multiply_exported});

}  // namespace
}  // namespace isoforge::test
