#include "bench/batch/limits.hpp"

#ifdef ISOFORGE_HAS_CUDA
#include "bench/support/timing.hpp"
#include "cuda/batch/probes/probes.hpp"
#include "cuda/runtime/buffer.hpp"
#include "cuda/runtime/devices.hpp"

namespace isoforge::bench::bulk {
namespace {

// `work` queues so many units on the default stream.
template <class Work>
double rate_of(double units, const Work& work) {
    return units / least_seconds(5, [&] {
               ISOFORGE_CUDA_CHECK(work());
               ISOFORGE_CUDA_CHECK(cudaDeviceSynchronize());
           });
}

}  // namespace

Limits gpu_limits(int ordinal) {
    gpu::make_current(ordinal);
    const gpu::DeviceInfo device = gpu::visible_devices().devices.at(ordinal);
    const std::size_t bytes = std::min<std::size_t>(device.memory_bytes / 8, 1 << 30);
    const gpu::DeviceBuffer<char> from(bytes);
    const gpu::DeviceBuffer<char> to(bytes);
    const gpu::PinnedBuffer<char> pinned(bytes / 8);

    const unsigned blocks = 64 * device.multiprocessors;
    void* out = to.data();
    gpu::Word factor = 0x9e3779b9;
    int rounds = 512;
    void* arguments[] = {static_cast<void*>(&out), &factor, &rounds};
    const auto multiply = [&] {
        return cudaLaunchKernel(gpu::bare_products_kernel(), blocks, gpu::block_threads, arguments, 0,
                                nullptr);
    };
    const auto copy = [&](const auto& source) {
        return rate_of(static_cast<double>(source.size()), [&] {
            return cudaMemcpyAsync(to.data(), source.data(), source.size(), cudaMemcpyDefault);
        });
    };
    return {rate_of(1.0 * blocks * gpu::block_threads * rounds * gpu::bare_products_a_round, multiply),
            2 * copy(from), copy(pinned)};
}

}  // namespace isoforge::bench::bulk

#else
isoforge::bench::bulk::Limits isoforge::bench::bulk::gpu_limits(int /*ordinal*/) { return {}; }
#endif
