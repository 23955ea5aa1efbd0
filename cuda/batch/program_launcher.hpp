// A CUDA engine's programs: their memory, and the choice between compiling and interpreting each.
#pragma once

#include "cuda/batch/cuda_device.hpp"
#include "cuda/batch/layout_kernels.hpp"
#include "cuda/batch/staging.hpp"

namespace isoforge::gpu {

// Its calls are Engine's, and are made with the device current.
class ProgramLauncher {
public:
    ProgramLauncher(core::Engine& engine, CudaDevice& device, const Tiling& tiling, Staging& staging,
                    ReductionPlan plan, isoforge_specialise specialise)
        : engine_(engine),
          device_(device),
          tiling_(tiling),
          staging_(staging),
          plan_(std::move(plan)),
          specialise_(specialise) {}

    [[nodiscard]] std::size_t prepare(const core::Bytecode& code, std::size_t jobs, std::size_t columns);
    void execute(const core::Execution& execution, const Word* plain_one);

    [[nodiscard]] bool is_compiled() const { return kernel_ != nullptr; }
    void release_memory() { workspace_ = {}; }

private:
    [[nodiscard]] const void* choose_kernel(const core::Bytecode& code, std::size_t jobs) const;
    [[nodiscard]] std::size_t slots_in_memory(const core::Bytecode& code) const;
    template <class Value>
    void upload(std::uint8_t* to, std::span<const Value> values) const;

    core::Engine& engine_;
    CudaDevice& device_;
    const Tiling& tiling_;
    Staging& staging_;
    ReductionPlan plan_;
    isoforge_specialise specialise_;
    const void* kernel_ = nullptr;
    StreamBuffer workspace_;
};

}  // namespace isoforge::gpu
