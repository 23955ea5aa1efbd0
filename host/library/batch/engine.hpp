// What a back end gives a batch: memory, transfers, element-wise kernels and programs. Powers, inversion and
// streaming are written once, above it. libisoforge-cuda sees none of libisoforge's internal symbols, so all
// that an engine needs is in this header.
#pragma once

#include <isoforge/batch.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/library/batch/bytecode.hpp"
#include "host/library/batch/step.hpp"
#include "host/library/field/field.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "host/library/parallel/loops.hpp"

struct isoforge_device {};

namespace isoforge::core {

// Engines keep elements in tiles, the number that they compute on at once. Zero bytes are a tile of zeros.
struct Layout {
    std::size_t tile_elements = 0;
    std::size_t tile_bytes = 0;
    std::size_t chunk_tiles = 0;    // in one step of streaming from the host
    std::size_t scratch_tiles = 0;  // the most that a power or an inversion should borrow

    [[nodiscard]] std::size_t tiles_for(std::size_t elements) const {
        return elements / tile_elements + (elements % tile_elements != 0 ? 1 : 0);
    }
};

// Elements outside the tiles: plain residues of `value_bytes` little-endian bytes each, real part first.
struct Plain {
    std::size_t elements = 0;
    std::size_t value_bytes = 0;
    bool on_device = false;
};

// Calls take effect in order, perhaps after they return. An output may be exactly one of the inputs.
// Failures are thrown as isoforge::Error.
class Engine {
public:
    virtual ~Engine() = default;

    [[nodiscard]] virtual const Layout& layout() const = 0;
    [[nodiscard]] virtual const char* kernels() const = 0;
    [[nodiscard]] virtual void* stream() const { return nullptr; }

    [[nodiscard]] virtual std::byte* allocate(std::size_t tiles) = 0;
    virtual void release(std::byte* tiles) noexcept = 0;
    virtual void clear(std::byte* out, std::size_t tiles) = 0;

    // The index of the first residue in the device's memory that is not below p.
    [[nodiscard]] virtual std::optional<std::size_t> find_unreduced(const std::uint8_t* values,
                                                                    Plain plain) = 0;
    // Fills the last tile with zeros. Host memory has been read when this returns.
    virtual void read(std::byte* out, const std::uint8_t* values, Plain plain) = 0;
    // Host memory is complete after wait(), and is left alone after abandon_writes().
    virtual void write(std::uint8_t* values, Plain plain, const std::byte* in) = 0;
    virtual void abandon_writes() noexcept {}
    virtual void wait() {}

    // Lets the host change one tile, as canonical bytes. `edit` may run on another thread, and must not
    // throw.
    using Edit = std::function<void(std::uint8_t* bytes)>;
    virtual void edit_on_host(std::byte* tile, const Edit& edit) = 0;

    // For every element: x = in; the steps; out = x. `out` may be an operand of the first step only.
    virtual void run(std::byte* out, const std::byte* in, std::size_t tiles, std::span<const Step> steps) = 0;
    // out = pattern is zero ? the element of the one tile `substitute` : in.
    virtual void replace_zeros(std::byte* out, const std::byte* in, const std::byte* pattern,
                               const std::byte* substitute, std::size_t tiles) = 0;
    // Between any two places, counted in elements, of different tiles.
    virtual void copy_elements(std::byte* out, std::size_t to, const std::byte* in, std::size_t from,
                               std::size_t count) = 0;

    // Readies the engine for so many jobs of a program, which have so many columns of their own tiles.
    // Returns the most tiles that execute() then takes.
    [[nodiscard]] virtual std::size_t prepare(const Bytecode& code, std::size_t jobs,
                                              std::size_t columns) = 0;
    virtual void execute(const Execution& execution) = 0;
    // How the last program that was prepared runs.
    [[nodiscard]] virtual const char* program_kernels() const { return "lanes"; }
};

class Device : public isoforge_device {
public:
    virtual ~Device() = default;

    // The plan is for words of 32 bits.
    [[nodiscard]] virtual std::unique_ptr<Engine> open_engine(const Field& field, const ReductionPlan& plan,
                                                              const isoforge_batch_options& options) = 0;
};

// 2^exponent mod p, as a plain residue: the constants of a Montgomery form.
inline std::vector<Limb> power_of_two(const Field& field, std::size_t exponent) {
    const Field& base = field.base();
    std::vector<Limb> power(base.one(), base.one() + base.limbs());
    for (auto bit = static_cast<int>(std::bit_width(exponent)); bit-- > 0;) {
        base.sqr(power.data(), power.data());
        if ((exponent >> bit & 1) != 0) base.add(power.data(), power.data(), power.data());
    }
    std::vector<Limb> residue(base.residue_limbs());
    base.to_residues(residue.data(), power.data());
    return residue;
}

}  // namespace isoforge::core
