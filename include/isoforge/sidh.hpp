// SIDH and eSIDH in C++: ownership, spans and exceptions over <isoforge/sidh.h>, which states each contract.
// BOTH ARE BROKEN, and are here as benchmarks only.
#pragma once

#include <isoforge/sidh.h>

#include <isoforge/curve.hpp>

namespace isoforge {

struct SidhOptions {
    isoforge_sidh_variant variant = ISOFORGE_SIDH_PLAIN;
    std::uint32_t threads = 1;
    isoforge_planner planner = ISOFORGE_PLANNER_AUTO;
};

class Sidh {
    using In = std::span<const std::uint8_t>;

public:
    using Bytes = std::vector<std::uint8_t>;

    explicit Sidh(Field field, const SidhOptions& options = {}) : field_(std::move(field)) {
        const isoforge_sidh_options tagged{sizeof tagged, options.variant, options.threads, options.planner,
                                           0};
        isoforge_sidh* sidh = nullptr;
        throw_if_failed(isoforge_sidh_create(&sidh, field_, &tagged));
        handle_.reset(sidh);
    }

    operator isoforge_sidh*() noexcept { return handle_.get(); }

    [[nodiscard]] std::span<const PrimePower> degree(isoforge_party party) const noexcept {
        std::size_t count = 0;
        const PrimePower* const factors = isoforge_sidh_degree(handle_.get(), party, &count);
        return {factors, count};
    }
    [[nodiscard]] std::size_t secret_size(isoforge_party party) const noexcept {
        return isoforge_sidh_secret_size(handle_.get(), party);
    }

    [[nodiscard]] Bytes generate_secret(isoforge_party party) const {
        Bytes secret(secret_size(party));
        throw_if_failed(isoforge_sidh_generate_secret(handle_.get(), party, secret.data(), secret.size()));
        return secret;
    }
    [[nodiscard]] Bytes public_key(isoforge_party party, In secret) {
        Bytes key(3 * field_.encoded_size());
        throw_if_failed(
            isoforge_sidh_public_key(*this, party, key.data(), key.size(), secret.data(), secret.size()));
        return key;
    }
    [[nodiscard]] Bytes agree(isoforge_party party, In key, In secret) {
        Bytes shared(field_.encoded_size());
        throw_if_failed(isoforge_sidh_agree(*this, party, shared.data(), shared.size(), key.data(),
                                            key.size(), secret.data(), secret.size()));
        return shared;
    }

private:
    struct Destroy {
        void operator()(isoforge_sidh* sidh) const noexcept { isoforge_sidh_destroy(sidh); }
    };

    Field field_;
    std::unique_ptr<isoforge_sidh, Destroy> handle_;
};

}  // namespace isoforge
