#include "cuda/batch/program_launcher.hpp"

#include "cuda/batch/device/program_job.hpp"
#include "cuda/batch/interpreter.hpp"
#include "cuda/batch/program_source.hpp"
#include "cuda/runtime/launch.hpp"

namespace isoforge::gpu {
namespace {

// A program computes far more than one operation does, so it takes several chunks' worth to keep the GPU
// full.
constexpr std::size_t chunks_at_once = 4;

}  // namespace

const void* ProgramLauncher::choose_kernel(const core::Bytecode& code, std::size_t jobs) const {
    if (specialise_ == ISOFORGE_SPECIALISE_NEVER || !can_compile(code, plan_)) return nullptr;
    const KernelSource source = program_source(code, plan_, tiling_.degree);
    if (specialise_ == ISOFORGE_SPECIALISE_ALWAYS) return device_.compiled_kernel(source);
    try {
        // Fewer jobs than a warp for each scheduler take as long as that many.
        const int multiprocessors = device_.info().multiprocessors;
        const auto waiting =
            static_cast<double>(std::max<std::size_t>(jobs, std::size_t{block_threads} * multiprocessors));
        const core::Bytecode::Work work = code.work();
        const CompileLedger ledger(plan_, tiling_.degree, multiprocessors, code.statements.size());
        const bool pays =
            device_.has_compiled(source) || is_cached(source, device_.info()) ||
            device_.is_repaid(source, ledger, waiting * static_cast<double>(work.products + work.squares));
        return pays ? device_.compiled_kernel(source) : nullptr;
    } catch (const isoforge::Error& error) {
        if (error.status() != ISOFORGE_NO_RUNTIME_COMPILER) throw;
        return nullptr;
    }
}

std::size_t ProgramLauncher::slots_in_memory(const core::Bytecode& code) const {
    return is_compiled() ? code.cells : code.slots + 2;
}

std::size_t ProgramLauncher::prepare(const core::Bytecode& code, std::size_t jobs, std::size_t columns) {
    kernel_ = choose_kernel(code, jobs);
    const core::Layout& layout = engine_.layout();
    const std::size_t row_bytes = sizeof(Word) * layout.tile_elements * (code.scalar_words + code.flag_words);
    const std::size_t bytes = (slots_in_memory(code) + columns) * layout.tile_bytes +
                              sizeof(Word) * warp_threads * code.masks + row_bytes;
    const std::size_t room = layout.scratch_tiles * layout.tile_bytes / std::max(bytes, layout.tile_bytes);
    const std::size_t streamed =
        chunks_at_once * layout.chunk_tiles * layout.tile_bytes / std::max(row_bytes, layout.tile_bytes);
    const std::size_t tiles = std::max<std::size_t>(std::min(room, streamed), 1);
    if (!is_compiled()) return tiles;

    // All the jobs take equally long, so a wave of them that is not full wastes the rest.
    const std::size_t wave =
        std::size_t{resident_warps(kernel_, block_threads / warp_threads)} * device_.info().multiprocessors;
    return tiles > wave ? tiles / wave * wave : tiles;
}

template <class Value>
void ProgramLauncher::upload(std::uint8_t* to, std::span<const Value> values) const {
    if (values.empty()) return;
    staging_.upload({reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()},
                    [&](const std::uint8_t* from) {
                        ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(to, from, values.size_bytes(),
                                                            cudaMemcpyDeviceToDevice, tiling_.stream));
                    });
}

void ProgramLauncher::execute(const core::Execution& execution, const Word* plain_one) {
    const core::Bytecode& code = execution.code;
    const std::span tables = is_compiled() ? code.tables : std::span<const std::int32_t>();
    const std::size_t masks = slots_in_memory(code) * execution.tiles * engine_.layout().tile_bytes;
    const std::size_t flags =
        masks + (is_compiled() ? 0 : code.masks) * execution.tiles * warp_threads * sizeof(Word);
    const std::size_t scalars = flags + execution.flags.size_bytes();
    const std::size_t secrets_end = scalars + execution.scalars.size_bytes();
    workspace_.reserve(secrets_end + tables.size_bytes() + 1, device_.pool(), tiling_.stream);
    const auto at = [this](std::size_t offset) {
        return reinterpret_cast<Word*>(workspace_.data() + offset);
    };
    const auto clear = [this](std::size_t bytes) {
        if (bytes > 0) ISOFORGE_CUDA_CHECK(cudaMemsetAsync(workspace_.data(), 0, bytes, tiling_.stream));
    };

    clear(scalars);
    upload(workspace_.data() + scalars, execution.scalars);
    upload(workspace_.data() + secrets_end, tables);
    if (is_compiled()) {
        ProgramJob job{execution.tiles,
                       reinterpret_cast<const Word*>(execution.constants),
                       reinterpret_cast<const int*>(at(secrets_end)),
                       at(scalars),
                       at(flags),
                       at(0),
                       {},
                       {}};
        std::ranges::transform(execution.inputs, job.inputs,
                               [](const std::byte* in) { return reinterpret_cast<const Word*>(in); });
        std::ranges::transform(execution.outputs, job.outputs,
                               [](std::byte* out) { return reinterpret_cast<Word*>(out); });
        launch_untyped(kernel_, {blocks_for(execution.tiles), block_threads, tiling_.stream}, job);
    } else {
        const ProgramMemory memory{execution.tiles,
                                   at(0),
                                   at(masks),
                                   at(scalars),
                                   at(flags),
                                   static_cast<int>(code.scalar_words),
                                   static_cast<int>(code.flag_words)};
        interpret(engine_, tiling_, memory, plain_one, execution);
    }
    if (!execution.flags.empty()) {
        const std::size_t bytes = execution.flags.size_bytes();
        staging_.download(
            {reinterpret_cast<std::uint8_t*>(execution.flags.data()), bytes}, [&](std::uint8_t* to) {
                ISOFORGE_CUDA_CHECK(
                    cudaMemcpyAsync(to, at(flags), bytes, cudaMemcpyDeviceToDevice, tiling_.stream));
            });
    }
    clear(secrets_end);
}

}  // namespace isoforge::gpu
