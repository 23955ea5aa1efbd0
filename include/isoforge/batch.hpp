// Batches in C++: ownership, spans and exceptions over <isoforge/batch.h>, which states each contract.
#pragma once

#include <isoforge/batch.h>

#include <algorithm>
#include <isoforge/field.hpp>
#include <string>
#include <utility>

namespace isoforge {

// Empty for the CPU. open_device(), in <isoforge/device.hpp>, gives a GPU.
using Device = std::shared_ptr<isoforge_device>;

struct BatchOptions {
    std::uint32_t threads = 1;
    isoforge_lanes lanes = ISOFORGE_LANES_AUTO;
    isoforge_specialise specialise = ISOFORGE_SPECIALISE_AUTO;
    void* stream = nullptr;
};

// Copies share one queue of work, and keep its field and device alive.
class Batch {
public:
    explicit Batch(const Field& field, const Device& device = {}, const BatchOptions& options = {})
        : field_(field) {
        const isoforge_batch_options tagged{sizeof tagged, options.threads, options.lanes, options.specialise,
                                            options.stream};
        isoforge_batch* batch = nullptr;
        throw_if_failed(isoforge_batch_create(&batch, field, device.get(), &tagged));
        handle_.reset(batch, [field, device](isoforge_batch* last) { isoforge_batch_destroy(last); });
    }

    operator isoforge_batch*() const noexcept { return handle_.get(); }

    [[nodiscard]] const Field& field() const noexcept { return field_; }
    [[nodiscard]] void* stream() const noexcept { return isoforge_batch_stream(*this); }
    [[nodiscard]] std::string kernels() const { return isoforge_batch_kernels(*this); }
    void wait() const { check(isoforge_batch_wait(*this)); }

    // Turns the result of a C call on this batch into an exception that has the details.
    void check(isoforge_status status) const {
        if (status != ISOFORGE_OK) throw Error(status, isoforge_batch_error(*this, nullptr));
    }

private:
    Field field_;
    std::shared_ptr<isoforge_batch> handle_;
};

// Each operation sets this vector: r.mul(a, b) is r = a * b.
class Vector {
    using Bytes = std::span<const std::uint8_t>;

public:
    Vector(const Batch& batch, std::size_t length) : handle_(nullptr, Destroy{batch}) {
        isoforge_vector* vector = nullptr;
        batch.check(isoforge_vector_create(&vector, batch, length));
        handle_.reset(vector);
    }
    Vector(const Batch& batch, Bytes bytes) : Vector(batch, bytes.size() / batch.field().encoded_size()) {
        load(bytes);
    }

    operator isoforge_vector*() noexcept { return handle_.get(); }
    operator const isoforge_vector*() const noexcept { return handle_.get(); }

    [[nodiscard]] const Batch& batch() const noexcept { return handle_.get_deleter().batch; }
    [[nodiscard]] std::size_t size() const noexcept { return isoforge_vector_length(*this); }

    void load(Bytes bytes) { check(isoforge_vector_load(*this, bytes.data(), bytes.size())); }
    void store(std::span<std::uint8_t> bytes) const {
        check(isoforge_vector_store(bytes.data(), bytes.size(), *this));
    }
    [[nodiscard]] std::vector<std::uint8_t> store() const {
        std::vector<std::uint8_t> bytes(size() * batch().field().encoded_size());
        store(bytes);
        return bytes;
    }
    void import_words(const std::uint32_t* words, std::size_t width) {
        check(isoforge_vector_import(*this, words, width));
    }
    void export_words(std::uint32_t* words, std::size_t width) const {
        check(isoforge_vector_export(words, width, *this));
    }

    void add(const Vector& a, const Vector& b) { check(isoforge_vector_add(*this, a, b)); }
    void sub(const Vector& a, const Vector& b) { check(isoforge_vector_sub(*this, a, b)); }
    void mul(const Vector& a, const Vector& b) { check(isoforge_vector_mul(*this, a, b)); }
    void sqr(const Vector& a) { check(isoforge_vector_sqr(*this, a)); }
    void scale(const Vector& a, Bytes factor) {
        check(isoforge_vector_scale(*this, a, factor.data(), factor.size()));
    }
    void pow_vartime(const Vector& a, Bytes exponent) {
        check(isoforge_vector_pow_vartime(*this, a, exponent.data(), exponent.size()));
    }
    void invert(const Vector& a) { check(isoforge_vector_invert(*this, a)); }
    void sqrt(const Vector& a) { check(isoforge_vector_sqrt(*this, a)); }
    void add_constant(const Vector& a, Bytes value) {
        check(isoforge_vector_add_constant(*this, a, value.data(), value.size()));
    }
    void fill(Bytes value) { check(isoforge_vector_fill(*this, value.data(), value.size())); }
    void copy(std::size_t to, const Vector& a, std::size_t from, std::size_t count) {
        check(isoforge_vector_copy(*this, to, a, from, count));
    }

    // A new vector, with copies of these elements or of all.
    [[nodiscard]] Vector slice(std::size_t first, std::size_t count) const {
        Vector part(batch(), std::min(count, size()));
        part.copy(0, *this, first, count);
        return part;
    }
    [[nodiscard]] Vector clone() const { return slice(0, size()); }

private:
    // The deleter holds the batch, which so outlives the vector through every move.
    struct Destroy {
        Batch batch;
        void operator()(isoforge_vector* vector) const noexcept { isoforge_vector_destroy(vector); }
    };

    void check(isoforge_status status) const {
        if (!handle_) throw_if_failed(status);
        batch().check(status);
    }

    std::unique_ptr<isoforge_vector, Destroy> handle_;
};

// r = operation(a, b) on host memory, spread over the batches.
inline void apply(std::span<const Batch> batches, isoforge_operation operation, std::span<std::uint8_t> r,
                  std::span<const std::uint8_t> a, std::span<const std::uint8_t> b = {}) {
    if (batches.empty() || r.size() != a.size()) throw Error(ISOFORGE_WRONG_LENGTH);
    const std::vector<isoforge_batch*> handles(batches.begin(), batches.end());
    batches.front().check(isoforge_batch_apply(handles.data(), handles.size(), operation, r.data(), a.data(),
                                               a.size(), b.data(), b.size()));
}

}  // namespace isoforge
