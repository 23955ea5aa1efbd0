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

class Csidh {
public:
    using Key = std::vector<std::uint8_t>;
    using Secret = std::vector<std::int16_t>;

    explicit Csidh(Field field, const CsidhOptions& options = {}) : field_(std::move(field)) {
        const isoforge_csidh_options tagged{sizeof tagged, options.variant, options.bound, options.threads,
                                            options.method};
        isoforge_csidh* csidh = nullptr;
        throw_if_failed(isoforge_csidh_create(&csidh, field_, &tagged));
        handle_.reset(csidh);
    }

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

private:
    struct Destroy {
        void operator()(isoforge_csidh* csidh) const noexcept { isoforge_csidh_destroy(csidh); }
    };

    Field field_;
    std::unique_ptr<isoforge_csidh, Destroy> handle_;
};

}  // namespace isoforge
