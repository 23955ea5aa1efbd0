// CSIDH in C++: ownership, spans and exceptions over <isoforge/csidh.h>, which states each contract.
#pragma once

#include <isoforge/csidh.h>

#include <isoforge/field.hpp>
#include <utility>

namespace isoforge {

struct CsidhOptions {
    isoforge_csidh_variant variant = ISOFORGE_CSIDH_CONSTANT_TIME;
    std::uint32_t bound = 5;
    std::uint32_t threads = 1;
    isoforge_method method = ISOFORGE_METHOD_AUTO;
};

// An empty list asks for its default.
struct CsidhSpace {
    std::vector<std::uint32_t> primes = {};
    std::vector<std::uint32_t> batch_sizes = {};
    std::vector<std::uint32_t> bounds = {};

    bool operator==(const CsidhSpace&) const = default;
};

class Csidh {
public:
    using Key = std::vector<std::uint8_t>;
    using Secret = std::vector<std::int16_t>;
    using Bytes = std::vector<std::uint8_t>;

    explicit Csidh(Field field, const CsidhOptions& options = {}) : field_(std::move(field)) {
        const isoforge_csidh_options tagged = tag(options);
        handle_ = create(isoforge_csidh_create, field_, &tagged);
    }
    Csidh(Field field, const CsidhOptions& options, const CsidhSpace& space) : field_(std::move(field)) {
        const auto list = [](const auto& values) { return values.empty() ? nullptr : values.data(); };
        const std::size_t batches = (space.bounds.empty() ? space.batch_sizes : space.bounds).size();
        if (!space.batch_sizes.empty() && space.batch_sizes.size() != batches) {
            throw Error(ISOFORGE_INVALID_BATCHES);
        }
        const isoforge_csidh_space lists{list(space.primes), space.primes.size(), list(space.batch_sizes),
                                         list(space.bounds), batches};
        const isoforge_csidh_options tagged = tag(options);
        handle_ = create(isoforge_csidh_create_in, field_, &lists, &tagged);
    }

    // One of highctidh's sets, on a field of its own or on the caller's.
    [[nodiscard]] static Csidh ctidh(std::uint32_t set, const CsidhOptions& options = {}) {
        const isoforge_csidh_options tagged = tag(options);
        Handle handle = create(isoforge_ctidh_create, nullptr, set, &tagged);
        const isoforge_field* const field = isoforge_csidh_field(handle.get());
        return {std::move(handle), Field::borrow(field)};
    }
    [[nodiscard]] static Csidh ctidh(const Field& field, std::uint32_t set,
                                     const CsidhOptions& options = {}) {
        const isoforge_csidh_options tagged = tag(options);
        return {create(isoforge_ctidh_create, field, set, &tagged), field};
    }
    [[nodiscard]] Csidh planned(double key_bits) const {
        return {create(isoforge_csidh_create_planned, handle_.get(), key_bits), field_};
    }

    operator isoforge_csidh*() noexcept { return handle_.get(); }

    [[nodiscard]] CsidhSpace space() const {
        const isoforge_csidh_space& lists = *isoforge_csidh_key_space(handle_.get());
        return {{lists.primes, lists.primes + lists.prime_count},
                {lists.batch_sizes, lists.batch_sizes + lists.batch_count},
                {lists.bounds, lists.bounds + lists.batch_count}};
    }
    [[nodiscard]] double key_bits() const noexcept { return isoforge_csidh_key_bits(handle_.get()); }
    [[nodiscard]] std::span<const std::uint32_t> primes() const noexcept {
        return {isoforge_csidh_primes(handle_.get()), isoforge_csidh_prime_count(handle_.get())};
    }

    [[nodiscard]] Secret generate_secret() {
        Secret secret(primes().size());
        throw_if_failed(isoforge_csidh_generate_secret(handle_.get(), secret.data(), secret.size()));
        return secret;
    }

    // Throws Error, with the reason, unless the key is valid.
    void validate(std::span<const std::uint8_t> key) {
        throw_if_failed(isoforge_csidh_validate(handle_.get(), key.data(), key.size()));
    }

    [[nodiscard]] Key act(std::span<const std::uint8_t> key, std::span<const std::int16_t> secret) {
        Key result(field_.encoded_size());
        throw_if_failed(isoforge_csidh_act(handle_.get(), result.data(), key.data(), key.size(),
                                           secret.data(), secret.size()));
        return result;
    }
    [[nodiscard]] Key public_key(std::span<const std::int16_t> secret) {
        return act(Key(field_.encoded_size()), secret);
    }

    [[nodiscard]] std::size_t key_size(isoforge_key_format format = ISOFORGE_KEYS_NATIVE) const noexcept {
        return isoforge_csidh_key_size(handle_.get(), format);
    }
    [[nodiscard]] std::size_t secret_size(isoforge_key_format format) const noexcept {
        return isoforge_csidh_secret_size(handle_.get(), format);
    }
    [[nodiscard]] Key import_key(std::span<const std::uint8_t> bytes, isoforge_key_format format) {
        return convert<Key>(isoforge_csidh_import_key, key_size(), bytes, format);
    }
    [[nodiscard]] Bytes export_key(std::span<const std::uint8_t> key, isoforge_key_format format) {
        return convert<Bytes>(isoforge_csidh_export_key, key_size(format), key, format);
    }
    [[nodiscard]] Secret import_secret(std::span<const std::uint8_t> bytes, isoforge_key_format format) {
        return convert<Secret>(isoforge_csidh_import_secret, primes().size(), bytes, format);
    }
    [[nodiscard]] Bytes export_secret(std::span<const std::int16_t> secret, isoforge_key_format format) {
        return convert<Bytes>(isoforge_csidh_export_secret, secret_size(format), secret, format);
    }

private:
    struct Destroy {
        void operator()(isoforge_csidh* csidh) const noexcept { isoforge_csidh_destroy(csidh); }
    };
    using Handle = std::unique_ptr<isoforge_csidh, Destroy>;

    Csidh(Handle handle, Field field) : field_(std::move(field)), handle_(std::move(handle)) {}

    static isoforge_csidh_options tag(const CsidhOptions& options) {
        return {sizeof(isoforge_csidh_options), options.variant, options.bound, options.threads,
                options.method};
    }

    template <class Call, class... Arguments>
    static Handle create(Call call, const Arguments&... arguments) {
        isoforge_csidh* csidh = nullptr;
        throw_if_failed(call(&csidh, arguments...));
        return Handle(csidh);
    }

    template <class Result, class Call, class Input>
    Result convert(Call call, std::size_t size, Input input, isoforge_key_format format) {
        Result result(size);
        throw_if_failed(call(handle_.get(), result.data(), size, input.data(), input.size(), format));
        return result;
    }

    Field field_;
    Handle handle_;
};

}  // namespace isoforge
