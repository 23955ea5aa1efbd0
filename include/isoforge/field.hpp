// Fields in C++: ownership, spans and exceptions over <isoforge/field.h>, which states each contract.
#pragma once

#include <isoforge/field.h>

#include <cstddef>
#include <cstdint>
#include <isoforge/error.hpp>
#include <memory>
#include <span>
#include <vector>

namespace isoforge {

namespace detail {

// Memory for the opaque values of the C interface: zero at first, and wiped when it goes.
template <class Value>
class Storage {
public:
    explicit Storage(std::size_t bytes) : words_(bytes / sizeof(std::uint64_t)) {}
    Storage(const Storage&) = default;
    Storage(Storage&&) noexcept = default;
    Storage& operator=(const Storage& other) {
        if (other.words_.size() != words_.size()) wipe();
        words_ = other.words_;
        return *this;
    }
    Storage& operator=(Storage&& other) noexcept {
        words_.swap(other.words_);
        return *this;
    }
    ~Storage() { wipe(); }

    [[nodiscard]] Value* at(std::size_t byte) noexcept {
        return reinterpret_cast<Value*>(words_.data() + byte / sizeof(std::uint64_t));
    }
    [[nodiscard]] const Value* at(std::size_t byte) const noexcept {
        return reinterpret_cast<const Value*>(words_.data() + byte / sizeof(std::uint64_t));
    }

private:
    void wipe() noexcept {
        for (volatile std::uint64_t& word : words_) word = 0;
    }

    std::vector<std::uint64_t> words_;
};

// One value, which converts to the pointer that the arithmetic takes.
template <class Value, std::size_t (*size_in)(const isoforge_field*)>
class Owned {
public:
    explicit Owned(const isoforge_field* field) : storage_(size_in(field)) {}

    operator Value*() noexcept { return storage_.at(0); }
    operator const Value*() const noexcept { return storage_.at(0); }

private:
    Storage<Value> storage_;
};

template <class Value, std::size_t (*size_in)(const isoforge_field*)>
class Array {
public:
    Array(const isoforge_field* field, std::size_t count)
        : stride_(size_in(field)), size_(count), storage_(bytes_for(count, stride_)) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    Value* operator[](std::size_t index) noexcept { return storage_.at(index * stride_); }
    const Value* operator[](std::size_t index) const noexcept { return storage_.at(index * stride_); }

private:
    static std::size_t bytes_for(std::size_t count, std::size_t stride) {
        if (count > SIZE_MAX / stride) throw Error(ISOFORGE_OUT_OF_MEMORY);
        return count * stride;
    }

    std::size_t stride_;
    std::size_t size_;
    Storage<Value> storage_;
};

}  // namespace detail

// `Element x(field)` and `Wide w(field)` are zero. Making one allocates; computing with it does not.
using Element = detail::Owned<isoforge_element, isoforge_element_size>;
using Wide = detail::Owned<isoforge_wide, isoforge_wide_size>;
// An array of elements, zero at first.
using Elements = detail::Array<isoforge_element, isoforge_element_size>;

struct FieldOptions {
    std::uint32_t degree = 1;
    isoforge_kernels kernels = ISOFORGE_KERNELS_AUTO;
    bool skip_primality_test = false;
    const isoforge_pmns_basis* pmns = nullptr;
};

// Copies share one immutable field. The arithmetic takes an Element, or a pointer into the caller's memory.
class Field {
    using Out = isoforge_element*;
    using In = const isoforge_element*;

public:
    explicit Field(std::span<const std::uint8_t> modulus, const FieldOptions& options = {}) {
        const isoforge_field_options tagged{sizeof tagged, options.degree, options.kernels,
                                            options.skip_primality_test ? 1U : 0U, options.pmns};
        isoforge_field* field = nullptr;
        throw_if_failed(isoforge_field_create(&field, modulus.data(), modulus.size(), &tagged));
        handle_.reset(field, isoforge_field_destroy);
    }

    // A field that someone else owns, and that outlives every copy of this one.
    [[nodiscard]] static Field borrow(const isoforge_field* field) noexcept { return Field(field); }

    operator const isoforge_field*() const noexcept { return handle_.get(); }

    [[nodiscard]] std::uint32_t degree() const noexcept { return isoforge_field_degree(*this); }
    [[nodiscard]] isoforge_kernels kernels() const noexcept { return isoforge_field_kernels(*this); }
    [[nodiscard]] std::size_t encoded_size() const noexcept { return isoforge_encoded_size(*this); }
    [[nodiscard]] std::vector<std::uint8_t> modulus() const {
        std::vector<std::uint8_t> bytes(encoded_size() / degree());
        throw_if_failed(isoforge_field_modulus(*this, bytes.data(), bytes.size()));
        return bytes;
    }

    [[nodiscard]] Element element(std::uint32_t value = 0) const {
        Element r(*this);
        set_small(r, value);
        return r;
    }
    void decode(Out r, std::span<const std::uint8_t> bytes) const {
        throw_if_failed(isoforge_decode(*this, r, bytes.data(), bytes.size()));
    }
    [[nodiscard]] Element decode(std::span<const std::uint8_t> bytes) const {
        Element r(*this);
        decode(r, bytes);
        return r;
    }
    void encode(std::span<std::uint8_t> bytes, In a) const {
        throw_if_failed(isoforge_encode(*this, bytes.data(), bytes.size(), a));
    }
    [[nodiscard]] std::vector<std::uint8_t> encode(In a) const {
        std::vector<std::uint8_t> bytes(encoded_size());
        encode(bytes, a);
        return bytes;
    }

    void set_small(Out r, std::uint32_t value) const noexcept { isoforge_set_small(*this, r, value); }
    void add(Out r, In a, In b) const noexcept { isoforge_add(*this, r, a, b); }
    void sub(Out r, In a, In b) const noexcept { isoforge_sub(*this, r, a, b); }
    void negate(Out r, In a) const noexcept { isoforge_negate(*this, r, a); }
    void halve(Out r, In a) const noexcept { isoforge_halve(*this, r, a); }
    void conjugate(Out r, In a) const noexcept { isoforge_conjugate(*this, r, a); }
    void mul(Out r, In a, In b) const noexcept { isoforge_mul(*this, r, a, b); }
    void mul_small(Out r, In a, std::uint32_t factor) const noexcept {
        isoforge_mul_small(*this, r, a, factor);
    }
    void sqr(Out r, In a) const noexcept { isoforge_sqr(*this, r, a); }

    void mul_wide(isoforge_wide* r, In a, In b) const noexcept { isoforge_mul_wide(*this, r, a, b); }
    void sqr_wide(isoforge_wide* r, In a) const noexcept { isoforge_sqr_wide(*this, r, a); }
    void add_wide(isoforge_wide* r, const isoforge_wide* a, const isoforge_wide* b) const noexcept {
        isoforge_add_wide(*this, r, a, b);
    }
    void sub_wide(isoforge_wide* r, const isoforge_wide* a, const isoforge_wide* b) const noexcept {
        isoforge_sub_wide(*this, r, a, b);
    }
    void reduce(Out r, const isoforge_wide* a) const noexcept { isoforge_reduce(*this, r, a); }

    bool invert(Out r, In a) const noexcept { return isoforge_invert(*this, r, a) != 0; }
    [[nodiscard]] Elements invert_many(const Elements& a) const {
        Elements r(*this, a.size());
        isoforge_invert_many(*this, r[0], a[0], a.size());
        return r;
    }
    void pow(Out r, In a, std::span<const std::uint8_t> exponent) const noexcept {
        isoforge_pow(*this, r, a, exponent.data(), exponent.size());
    }
    [[nodiscard]] bool sqrt(Out r, In a) const noexcept { return isoforge_sqrt(*this, r, a) != 0; }

    [[nodiscard]] bool is_zero(In a) const noexcept { return isoforge_is_zero(*this, a) != 0; }
    [[nodiscard]] bool equal(In a, In b) const noexcept { return isoforge_equal(*this, a, b) != 0; }
    [[nodiscard]] bool is_square(In a) const noexcept { return isoforge_is_square(*this, a) != 0; }

    void select(Out r, In a, In b, bool condition) const noexcept {
        isoforge_select(*this, r, a, b, static_cast<int>(condition));
    }
    void swap_if(Out a, Out b, bool condition) const noexcept {
        isoforge_swap_if(*this, a, b, static_cast<int>(condition));
    }

private:
    explicit Field(const isoforge_field* field) noexcept : handle_(std::shared_ptr<void>(), field) {}

    std::shared_ptr<const isoforge_field> handle_;
};

}  // namespace isoforge
