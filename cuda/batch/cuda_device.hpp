// An open GPU, behind <isoforge/device.h>.
#pragma once

#include <isoforge/error.hpp>
#include <map>
#include <mutex>

#include "cuda/batch/runtime_compiler.hpp"
#include "cuda/batch/shape.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/memory_pool.hpp"
#include "host/library/batch/engine.hpp"

namespace isoforge::gpu {

// The library's own error for a failed CUDA call.
[[nodiscard]] isoforge::Error translate(const Error& error);

class CudaDevice final : public core::Device {
public:
    explicit CudaDevice(DeviceInfo info)
        : info_(std::move(info)), pool_(run([this] { return MemoryPool(info_); })) {}

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] const MemoryPool& pool() const { return pool_; }

    // For the batches that are opened from now on. No other thread may be using the device.
    void retune(const Tuning& tuning) { info_.tuning = tuning; }

    [[nodiscard]] std::unique_ptr<core::Engine> open_engine(const core::Field& field,
                                                            const ReductionPlan& plan,
                                                            const isoforge_batch_options& options) override;

    // Runs CUDA calls with this device current.
    template <class Work>
    std::invoke_result_t<Work> run(const Work& work) const {
        try {
            const DeviceScope scope(info_.ordinal);
            return work();
        } catch (const Error& error) {
            throw translate(error);
        }
    }

    // Compiles a kernel the first time that it is asked for, and keeps it as long as the device.
    [[nodiscard]] const void* compiled_kernel(const KernelSource& source);
    [[nodiscard]] bool has_compiled(const KernelSource& source);
    // Records work that a kernel would have done. All the device's batches share one ledger for it, so that
    // many short ones add up.
    [[nodiscard]] bool is_repaid(const KernelSource& source, const CompileLedger& opening, double products);

private:
    struct Unload {
        void operator()(cudaLibrary_t library) const { cudaLibraryUnload(library); }
    };
    struct Loaded {
        std::unique_ptr<CUlib_st, Unload> library;
        cudaKernel_t kernel = nullptr;
    };

    DeviceInfo info_;
    MemoryPool pool_;
    std::mutex compiling_;
    std::map<KernelSource, Loaded> kernels_;
    std::map<KernelSource, CompileLedger> ledgers_;
};

}  // namespace isoforge::gpu
