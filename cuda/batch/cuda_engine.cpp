// The CUDA back end of a batch.
#include "cuda/batch/cuda_device.hpp"
#include "cuda/batch/layout_kernels.hpp"
#include "cuda/batch/precompiled/kernel_set.hpp"
#include "cuda/batch/program_launcher.hpp"
#include "cuda/batch/shape.hpp"
#include "cuda/batch/staging.hpp"
#include "cuda/runtime/launch.hpp"
#include "host/library/field/boundary.hpp"

namespace isoforge::gpu {
namespace {

using core::Action;
using core::Plain;
using core::Step;

Word* words(std::byte* tiles) { return reinterpret_cast<Word*>(tiles); }
const Word* words(const std::byte* tiles) { return reinterpret_cast<const Word*>(tiles); }

class CudaEngine final : public core::Engine {
public:
    CudaEngine(CudaDevice& device, const core::Field& field, const ReductionPlan& plan,
               const isoforge_batch_options& options)
        : device_(device),
          own_stream_(options.stream == nullptr ? std::optional(Stream()) : std::nullopt),
          tiling_{Geometry::holding(plan.words), static_cast<int>(field.degree()),
                  own_stream_ ? own_stream_->get() : static_cast<cudaStream_t>(options.stream)},
          canonical_bytes_(field.encoded_size() / field.degree()),
          general_(precompiled_kernels(tiling_.geometry)),
          staging_(device.pool(), tiling_.stream, options.threads),
          programs_(*this, device, tiling_, staging_, plan,
                    static_cast<isoforge_specialise>(options.specialise)) {
        require_stream_on_device();
        const Tuning& tuning = device.info().tuning;
        const std::size_t tile_bytes = sizeof(Word) * tiling_.degree * tiling_.geometry.tile_words();
        layout_ = {static_cast<std::size_t>(tiling_.geometry.tile_values()), tile_bytes,
                   std::max<std::size_t>((std::size_t{tuning.batch_chunk_kb} << 10) / tile_bytes, 1),
                   (std::size_t{tuning.batch_scratch_kb} << 10) / tile_bytes};
        upload_constants(field, plan);
        choose_kernel(plan, static_cast<isoforge_specialise>(options.specialise));
    }

    ~CudaEngine() override {
        quietly([this] {
            staging_.close();
            temporary_ = {};
            programs_.release_memory();
            idle_.wait_for(tiling_.stream);
            device_.pool().trim();
        });
    }

    const core::Layout& layout() const override { return layout_; }
    const char* kernels() const override { return description_.c_str(); }
    void* stream() const override { return tiling_.stream; }

    std::byte* allocate(std::size_t tiles) override {
        // A pool would first reserve all that there is, which takes seconds.
        if (tiles > device_.info().memory_bytes / layout_.tile_bytes) {
            throw isoforge::Error(ISOFORGE_DEVICE_OUT_OF_MEMORY);
        }
        return static_cast<std::byte*>(
            device_.run([&] { return device_.pool().allocate(tiles * layout_.tile_bytes, tiling_.stream); }));
    }

    void release(std::byte* tiles) noexcept override {
        quietly([&] { ISOFORGE_CUDA_CHECK(device_.pool().release(tiles, tiling_.stream)); });
    }

    void clear(std::byte* out, std::size_t tiles) override {
        device_.run([&] {
            ISOFORGE_CUDA_CHECK(cudaMemsetAsync(out, 0, tiles * layout_.tile_bytes, tiling_.stream));
        });
    }

    std::optional<std::size_t> find_unreduced(const std::uint8_t* values, Plain plain) override {
        const RangeCheck check{tiling_.geometry, modulus_.tile, reinterpret_cast<const Word*>(values),
                               plain.elements * tiling_.degree,
                               static_cast<int>(plain.value_bytes / sizeof(Word))};
        const Count first = device_.run([&] {
            require_device_memory(values);
            return check.run(reinterpret_cast<Count*>(temporary(sizeof(Count))), tiling_.stream);
        });
        return first < check.count ? std::optional(first) : std::nullopt;
    }

    void read(std::byte* out, const std::uint8_t* values, Plain plain) override {
        in_chunks(plain, [&](std::size_t tile_byte, std::size_t byte, Plain chunk) {
            const auto convert = [&](const std::uint8_t* from) { to_tiles(out + tile_byte, from, chunk); };
            plain.on_device ? convert(values + byte)
                            : staging_.upload({values + byte, size_of(chunk)}, convert);
        });
    }

    void write(std::uint8_t* values, Plain plain, const std::byte* in) override {
        if (plain.on_device) device_.run([&] { require_device_memory(values); });
        in_chunks(plain, [&](std::size_t tile_byte, std::size_t byte, Plain chunk) {
            const auto convert = [&](std::uint8_t* to) { from_tiles(to, chunk, in + tile_byte); };
            plain.on_device ? convert(values + byte)
                            : staging_.download({values + byte, size_of(chunk)}, convert);
        });
    }

    void abandon_writes() noexcept override { staging_.abandon_downloads(); }

    void wait() override {
        device_.run([this] {
            staging_.finish_downloads();
            idle_.wait_for(tiling_.stream);
        });
    }

    void edit_on_host(std::byte* tile, const Edit& edit) override {
        const Plain plain{layout_.tile_elements, canonical_bytes_};
        device_.run([&] {
            staging_.round_trip(
                size_of(plain), [&](std::uint8_t* to) { from_tiles(to, plain, tile); }, edit,
                [&](const std::uint8_t* from) { to_tiles(tile, from, plain); });
        });
    }

    void run(std::byte* out, const std::byte* in, std::size_t tiles, std::span<const Step> steps) override {
        specialise_if_repaid(tiles, steps);
        device_.run([&] {
            do {
                const auto next = steps.first(std::min<std::size_t>(steps.size(), max_kernel_steps));
                launch(kernel_, words(out), words(in), tiles, next);
                in = out;
                steps = steps.subspan(next.size());
            } while (!steps.empty());
        });
    }

    void replace_zeros(std::byte* out, const std::byte* in, const std::byte* pattern,
                       const std::byte* substitute, std::size_t tiles) override {
        device_.run([&] {
            gpu::replace_zeros(tiling_, words(out), words(in), words(pattern), words(substitute), tiles);
        });
    }

    void copy_elements(std::byte* out, std::size_t to, const std::byte* in, std::size_t from,
                       std::size_t count) override {
        device_.run([&] { gpu::copy_elements(tiling_, words(out), to, words(in), from, count); });
    }

    std::size_t prepare(const core::Bytecode& code, std::size_t jobs, std::size_t columns) override {
        return device_.run([&] { return programs_.prepare(code, jobs, columns); });
    }

    void execute(const core::Execution& execution) override {
        device_.run([&] { programs_.execute(execution, constant(plain_one)); });
    }

    const char* program_kernels() const override {
        return programs_.is_compiled() ? "compiled" : "interpreted";
    }

private:
    // One Fp tile each. The zeros after plain_one make it a tile of Fp2 too.
    enum Constant { p, r_squared, plain_one, zero, constant_count };

    const Word* constant(Constant which) const {
        return constants_.data() + which * tiling_.geometry.tile_words();
    }

    void upload_constants(const core::Field& field, const ReductionPlan& plan) {
        const Geometry geometry = tiling_.geometry;
        std::vector<Word> tiles(constant_count * geometry.tile_words());
        const auto fill = [&](Constant which, std::span<const core::Limb> value) {
            for (int i = 0; i < geometry.tile_words(); ++i) {
                const int word = i / geometry.tile_values();
                tiles[which * geometry.tile_words() + geometry.position(i % geometry.tile_values(), word)] =
                    static_cast<Word>(core::bits_from(value, word_bits * word));
            }
        };
        fill(p, field.modulus());
        fill(r_squared, core::power_of_two(field, 2 * word_bits * geometry.value_words()));
        fill(plain_one, core::power_of_two(field, 0));
        constants_ = DeviceBuffer<Word>(tiles.size());
        ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(constants_.data(), tiles.data(), tiles.size() * sizeof(Word),
                                            cudaMemcpyHostToDevice, tiling_.stream));
        idle_.wait_for(tiling_.stream);

        modulus_ = {{}, constant(p), static_cast<Word>(plan.inverse), geometry.group};
        if (geometry.group == 1) std::ranges::copy(plan.modulus, modulus_.words);
    }

    void choose_kernel(const ReductionPlan& plan, isoforge_specialise specialise) {
        use(tiling_.degree == 1 ? general_.base : general_.quadratic, "general");
        shaped_name_ = shaped_kernel_name(plan, tiling_.degree);
        if (shaped_name_.empty() || specialise == ISOFORGE_SPECIALISE_NEVER) return;
        if (specialise == ISOFORGE_SPECIALISE_ALWAYS || device_.has_compiled(shaped_name_))
            return use_shape();
        ledger_.emplace(plan, tiling_.degree, device_.info().multiprocessors);
    }

    void use_shape() { use(device_.compiled_kernel(shaped_name_), "shaped"); }

    // A kernel with many registers may leave room for more warps in smaller blocks.
    void use(const void* kernel, const std::string& kind) {
        block_warps_ = device_.info().tuning.batch_block_warps;
        if (block_warps_ == 0) {
            static_assert(block_threads == 4 * warp_threads);
            block_warps_ = std::ranges::max({4U, 2U, 1U}, {},
                                            [=](unsigned warps) { return resident_warps(kernel, warps); });
        }
        kernel_ = kernel;
        const Geometry geometry = tiling_.geometry;
        description_ = kind + ", " +
                       (geometry.group > 1 ? std::to_string(geometry.group) + " threads of " : "") +
                       std::to_string(geometry.words) + " words";
    }

    void specialise_if_repaid(std::size_t tiles, std::span<const Step> steps) {
        double products = 0;
        for (const Step& step : steps) {
            if (step.action == Action::square || step.action == Action::multiply) products += step.count;
        }
        products *= static_cast<double>(tiles * layout_.tile_elements);
        if (!ledger_ || !device_.is_repaid(shaped_name_, *ledger_, products)) return;
        ledger_.reset();
        quietly([this] { use_shape(); });  // without NVRTC, the general kernel carries on
    }

    void launch(const void* kernel, Word* out, const Word* in, Count tiles,
                std::span<const Step> steps) const {
        KernelJob job{modulus_, out, in, tiles, static_cast<int>(steps.size()), {}};
        std::ranges::copy(steps, job.steps);
        const unsigned threads = block_warps_ * warp_threads;
        launch_untyped(kernel, {blocks_for(tiles, threads), threads, tiling_.stream}, job);
    }

    // Multiplies every part of every element by a constant of Fp.
    void convert_form(Word* out, const Word* in, Plain plain, Constant factor) const {
        const Step step{constant(factor), Action::multiply, 0};
        launch(tiling_.degree == 1 ? kernel_ : general_.base, out, in,
               layout_.tiles_for(plain.elements) * tiling_.degree, {&step, 1});
    }

    void to_tiles(std::byte* out, const std::uint8_t* values, Plain plain) const {
        scatter(tiling_, words(out), values, plain.elements, static_cast<int>(plain.value_bytes));
        convert_form(words(out), words(out), plain, r_squared);
    }

    void from_tiles(std::uint8_t* values, Plain plain, const std::byte* in) {
        Word* const residues = temporary(layout_.tiles_for(plain.elements) * layout_.tile_bytes);
        convert_form(residues, words(in), plain, plain_one);
        gather(tiling_, values, residues, plain.elements, static_cast<int>(plain.value_bytes));
    }

    // Calls body(offset in the tiles, offset in the plain bytes, chunk).
    template <class Body>
    void in_chunks(Plain plain, const Body& body) const {
        const std::size_t most = layout_.chunk_tiles * layout_.tile_elements;
        device_.run([&] {
            for (std::size_t first = 0; first < plain.elements; first += most) {
                body(first / layout_.tile_elements * layout_.tile_bytes, size_of({first, plain.value_bytes}),
                     Plain{std::min(most, plain.elements - first), plain.value_bytes});
            }
        });
    }

    std::size_t size_of(Plain plain) const { return plain.elements * tiling_.degree * plain.value_bytes; }

    // Good until the next call.
    Word* temporary(std::size_t bytes) {
        temporary_.reserve(bytes, device_.pool(), tiling_.stream);
        return reinterpret_cast<Word*>(temporary_.data());
    }

    void require_stream_on_device() const {
        int owner = 0;
        ISOFORGE_CUDA_CHECK(cudaStreamGetDevice(tiling_.stream, &owner));
        if (owner != device_.info().ordinal) {
            throw isoforge::Error(ISOFORGE_MIXED_DEVICES, "the stream belongs to another GPU");
        }
    }

    // A kernel that touched the wrong memory would end all use of CUDA in the process.
    void require_device_memory(const void* pointer) const {
        cudaPointerAttributes attributes{};
        ISOFORGE_CUDA_CHECK(cudaPointerGetAttributes(&attributes, pointer));
        if (attributes.type == cudaMemoryTypeUnregistered ||
            (attributes.type == cudaMemoryTypeDevice && attributes.device != device_.info().ordinal)) {
            throw isoforge::Error(ISOFORGE_MIXED_DEVICES,
                                  "the words are not in the memory of the batch's GPU");
        }
    }

    // For work whose failure has no one to tell. A fault on the device is reported by every later call.
    template <class Work>
    void quietly(const Work& work) const noexcept {
        static_cast<void>(core::guard([&] { device_.run(work); }));
    }

    CudaDevice& device_;
    std::optional<Stream> own_stream_;
    Tiling tiling_;
    std::size_t canonical_bytes_;
    core::Layout layout_;
    Modulus modulus_{};
    KernelSet general_;
    const void* kernel_ = nullptr;
    unsigned block_warps_ = 0;
    std::string shaped_name_;
    std::optional<CompileLedger> ledger_;
    std::string description_;
    DeviceBuffer<Word> constants_;
    Event idle_;
    StreamBuffer temporary_;
    Staging staging_;
    ProgramLauncher programs_;
};

}  // namespace

std::unique_ptr<core::Engine> CudaDevice::open_engine(const core::Field& field, const ReductionPlan& plan,
                                                      const isoforge_batch_options& options) {
    return run([&] { return std::make_unique<CudaEngine>(*this, field, plan, options); });
}

}  // namespace isoforge::gpu
