// SQIsign verification in C++: ownership and spans over <isoforge/sqisign.h>, which states each contract.
#pragma once

#include <isoforge/sqisign.h>

#include <algorithm>
#include <isoforge/field.hpp>
#include <utility>

namespace isoforge {

struct SqisignOptions {
    std::uint32_t threads = 1;
    isoforge_lanes lanes = ISOFORGE_LANES_AUTO;
    std::size_t signatures = 0;
};

// It points into the caller's bytes.
using SqisignJob = isoforge_sqisign_job;

[[nodiscard]] inline SqisignJob sqisign_job(std::span<const std::uint8_t> public_key,
                                            std::span<const std::uint8_t> signature,
                                            std::span<const std::uint8_t> message) noexcept {
    return {public_key.data(), public_key.size(), signature.data(),
            signature.size(),  message.data(),    message.size()};
}

// From NIST's signed message. One that is too short gives a signature of the wrong length.
[[nodiscard]] inline SqisignJob sqisign_job(const Field& field, std::span<const std::uint8_t> public_key,
                                            std::span<const std::uint8_t> signed_message) {
    const isoforge_sqisign_sizes* const sizes = isoforge_sqisign_get_sizes(field);
    if (sizes == nullptr) throw Error(ISOFORGE_NOT_A_SQISIGN_PRIME);
    const std::size_t length = std::min(sizes->signature, signed_message.size());
    return sqisign_job(public_key, signed_message.first(length), signed_message.subspan(length));
}

class Sqisign {
public:
    explicit Sqisign(Field field, const SqisignOptions& options = {}) : field_(std::move(field)) {
        const isoforge_sqisign_options tagged{sizeof tagged, options.threads, options.lanes,
                                              options.signatures};
        isoforge_sqisign* sqisign = nullptr;
        throw_if_failed(isoforge_sqisign_create(&sqisign, field_, &tagged));
        handle_.reset(sqisign);
    }

    operator isoforge_sqisign*() noexcept { return handle_.get(); }

    [[nodiscard]] const isoforge_sqisign_sizes& sizes() const noexcept {
        return *isoforge_sqisign_get_sizes(field_);
    }
    // A refusal is an answer, so neither throws. The second gives its cause.
    [[nodiscard]] bool verify(const SqisignJob& job) noexcept { return status(job) == ISOFORGE_OK; }
    [[nodiscard]] isoforge_status status(const SqisignJob& job) noexcept {
        return isoforge_sqisign_verify(*this, &job);
    }

private:
    struct Destroy {
        void operator()(isoforge_sqisign* sqisign) const noexcept { isoforge_sqisign_destroy(sqisign); }
    };

    Field field_;
    std::unique_ptr<isoforge_sqisign, Destroy> handle_;
};

class SqisignBulk {
public:
    explicit SqisignBulk(Field field, const SqisignOptions& options = {}) : field_(std::move(field)) {
        const isoforge_sqisign_options tagged{sizeof tagged, options.threads, options.lanes,
                                              options.signatures};
        isoforge_sqisign_bulk* bulk = nullptr;
        throw_if_failed(isoforge_sqisign_bulk_create(&bulk, field_, &tagged));
        handle_.reset(bulk);
    }

    operator isoforge_sqisign_bulk*() noexcept { return handle_.get(); }

    // One for each job: ISOFORGE_OK where it is valid.
    [[nodiscard]] std::vector<isoforge_status> statuses(std::span<const SqisignJob> jobs) {
        std::vector<isoforge_status> statuses(jobs.size(), ISOFORGE_INTERNAL_ERROR);
        isoforge_sqisign_bulk_verify(*this, statuses.data(), jobs.data(), jobs.size());
        return statuses;
    }

private:
    struct Destroy {
        void operator()(isoforge_sqisign_bulk* bulk) const noexcept { isoforge_sqisign_bulk_destroy(bulk); }
    };

    Field field_;
    std::unique_ptr<isoforge_sqisign_bulk, Destroy> handle_;
};

}  // namespace isoforge
