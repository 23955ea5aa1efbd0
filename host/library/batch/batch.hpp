// Batches and vectors behind <isoforge/batch.h>, which states each contract. Failures are thrown as Error.
#pragma once

#include <isoforge/error.hpp>
#include <string>

#include "host/library/batch/engine.hpp"

struct isoforge_batch {};
struct isoforge_vector {};

namespace isoforge::core {

using Bytes = std::span<const std::uint8_t>;

// A failure that one element or one job causes.
class ErrorAtIndex : public Error {
public:
    ErrorAtIndex(isoforge_status status, const std::string& message, std::size_t index)
        : Error(status, message), index_(index) {}
    [[nodiscard]] std::size_t index() const { return index_; }

private:
    std::size_t index_;
};

class UnreducedElement : public ErrorAtIndex {
public:
    UnreducedElement(std::size_t index, const std::string& of)
        : ErrorAtIndex(ISOFORGE_VALUE_OUT_OF_RANGE,
                       "element " + std::to_string(index) + of + " is not below p", index) {}
};

// Uninitialised tiles in an engine's memory.
class Tiles {
public:
    Tiles() = default;
    Tiles(Engine& engine, std::size_t count);

    [[nodiscard]] std::byte* data() const { return memory_.get(); }
    [[nodiscard]] std::size_t count() const { return count_; }

private:
    struct Release {
        Engine* engine;
        void operator()(std::byte* tiles) const noexcept { engine->release(tiles); }
    };
    std::unique_ptr<std::byte, Release> memory_{nullptr, Release{}};
    std::size_t count_ = 0;
};

// The second operand of an operation: tiles like the first, or bytes on the host, or neither.
struct Operand {
    const std::byte* tiles = nullptr;
    Bytes bytes = {};
};

class Batch : public isoforge_batch {
public:
    Batch(const Field& field, Device* device, isoforge_batch_options options);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    [[nodiscard]] const Field& field() const { return field_; }
    [[nodiscard]] unsigned threads() const { return threads_; }
    [[nodiscard]] Engine& engine() const { return *engine_; }
    [[nodiscard]] const Layout& layout() const { return engine_->layout(); }
    [[nodiscard]] Plain canonical(std::size_t elements) const {
        return {elements, field_.encoded_size() / field_.degree(), false};
    }

    // Refuses anything but the canonical bytes of so many elements. `of` names them in the message.
    void check_canonical(Bytes bytes, std::size_t elements, const std::string& of = "") const;
    void check_same_field(const Batch& other) const;

    // On tiles, with operands that have been checked.
    void compute(isoforge_operation operation, std::byte* out, const std::byte* a, Operand b,
                 std::size_t tiles);

    // out = a + value, for the canonical bytes of one element. A null a is zero.
    void add_constant(std::byte* out, const std::byte* a, Bytes value, std::size_t tiles);

    // What isoforge_batch_error() reports.
    std::string error_message;
    std::size_t error_index = 0;

private:
    void multiply(std::byte* out, const std::byte* a, const std::byte* b, std::size_t tiles);
    void power(std::byte* out, const std::byte* a, Bytes exponent, std::size_t tiles);
    void invert(std::byte* out, const std::byte* a, std::size_t tiles);
    void invert_chunk(std::byte* out, const std::byte* a, std::size_t tiles, std::byte* scratch);
    void invert_tile(std::uint8_t* bytes);

    // Scratch is kept between calls, since device memory is slow to get.
    [[nodiscard]] std::byte* borrow(std::size_t tiles);
    [[nodiscard]] std::size_t offset(std::size_t tiles) const { return tiles * layout().tile_bytes; }

    const Field& field_;
    unsigned threads_;
    std::vector<Limb> host_elements_;  // queued inversions use these, so they outlive the engine
    std::unique_ptr<Engine> engine_;
    Tiles zeros_;
    Tiles ones_;
    Tiles scratch_;
};

class Vector : public isoforge_vector {
public:
    Vector(Batch& batch, std::size_t length);

    [[nodiscard]] Batch& batch() const { return batch_; }
    [[nodiscard]] std::size_t length() const { return length_; }
    [[nodiscard]] const Tiles& tiles() const { return tiles_; }

    void load(Bytes bytes);
    void store(std::span<std::uint8_t> bytes) const;
    void import_words(const std::uint32_t* words, std::size_t width);
    void export_words(std::uint32_t* words, std::size_t width) const;

    // Sets this vector.
    void compute(isoforge_operation operation, const Vector& a, const Vector& b);
    void compute(isoforge_operation operation, const Vector& a, Bytes b = {});
    void add_constant(const Vector& a, Bytes value);
    void fill(Bytes value) { batch_.add_constant(tiles_.data(), nullptr, value, tiles_.count()); }
    // Sets `count` elements from `to` on.
    void copy(std::size_t to, const Vector& a, std::size_t from, std::size_t count);

    void check_matches(const Vector& other) const;
    void check_belongs_to(const Batch& batch) const;

private:
    [[nodiscard]] Plain device_words(std::size_t width) const;

    Batch& batch_;
    std::size_t length_;
    Tiles tiles_;
};

// Takes the host's elements through the batches, a chunk at a time. r has as many bytes as a.
void apply(std::span<Batch* const> batches, isoforge_operation operation, std::uint8_t* r, Bytes a, Bytes b);

// Keeps a call that fails from writing to the caller's memory after it has returned.
class PendingWrites {
public:
    explicit PendingWrites(Engine& engine) : engine_(&engine) {}
    void finish() const { engine_->wait(); }

private:
    struct Abandon {
        void operator()(Engine* engine) const noexcept { engine->abandon_writes(); }
    };
    std::unique_ptr<Engine, Abandon> engine_;
};

}  // namespace isoforge::core
