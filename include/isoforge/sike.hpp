// SIKE in C++: ownership, spans and exceptions over <isoforge/sike.h>, which states each contract.
// SIKE IS BROKEN, and is here as a benchmark only.
#pragma once

#include <isoforge/sike.h>

#include <isoforge/field.hpp>
#include <utility>

namespace isoforge {

struct SikeOptions {
    std::uint32_t threads = 1;
    isoforge_planner planner = ISOFORGE_PLANNER_AUTO;
};

class Sike {
    using In = std::span<const std::uint8_t>;

public:
    using Bytes = std::vector<std::uint8_t>;
    struct Keys {
        Bytes public_key;
        Bytes secret_key;
    };
    struct Encapsulation {
        Bytes ciphertext;
        Bytes shared_secret;
    };

    explicit Sike(Field field, const SikeOptions& options = {}) : field_(std::move(field)) {
        const isoforge_sike_options tagged{sizeof tagged, options.threads, options.planner};
        isoforge_sike* sike = nullptr;
        throw_if_failed(isoforge_sike_create(&sike, field_, &tagged));
        handle_.reset(sike);
    }

    operator isoforge_sike*() noexcept { return handle_.get(); }

    [[nodiscard]] const isoforge_sike_sizes& sizes() const noexcept {
        return *isoforge_sike_get_sizes(handle_.get());
    }

    // Without `random`, these two use the system's generator.
    [[nodiscard]] Keys keygen(In random = {}) {
        Bytes pk(sizes().public_key);
        Bytes sk(sizes().secret_key);
        throw_if_failed(isoforge_sike_keygen(*this, pk.data(), pk.size(), sk.data(), sk.size(), random.data(),
                                             random.size()));
        return {std::move(pk), std::move(sk)};
    }
    [[nodiscard]] Encapsulation encaps(In public_key, In random = {}) {
        Bytes ct(sizes().ciphertext);
        Bytes ss(sizes().shared_secret);
        throw_if_failed(isoforge_sike_encaps(*this, ct.data(), ct.size(), ss.data(), ss.size(),
                                             public_key.data(), public_key.size(), random.data(),
                                             random.size()));
        return {std::move(ct), std::move(ss)};
    }
    [[nodiscard]] Bytes decaps(In secret_key, In ciphertext) {
        Bytes ss(sizes().shared_secret);
        throw_if_failed(isoforge_sike_decaps(*this, ss.data(), ss.size(), secret_key.data(),
                                             secret_key.size(), ciphertext.data(), ciphertext.size()));
        return ss;
    }

private:
    struct Destroy {
        void operator()(isoforge_sike* sike) const noexcept { isoforge_sike_destroy(sike); }
    };

    Field field_;
    std::unique_ptr<isoforge_sike, Destroy> handle_;
};

}  // namespace isoforge
