// CSIDH in bulk in C++, over <isoforge/csidh_bulk.h>, which states each contract. Both return each job's
// status.
#pragma once

#include <isoforge/csidh_bulk.h>

#include <isoforge/batch.hpp>
#include <isoforge/csidh.hpp>

namespace isoforge {

[[nodiscard]] inline std::vector<isoforge_status> validate_many(Csidh& csidh, std::span<const Batch> batches,
                                                                std::span<const std::uint8_t> keys) {
    if (batches.empty() || keys.size() % csidh.key_size() != 0) throw Error(ISOFORGE_WRONG_LENGTH);
    const std::vector<isoforge_batch*> handles(batches.begin(), batches.end());
    std::vector<isoforge_status> statuses(keys.size() / csidh.key_size());
    throw_if_failed(isoforge_csidh_validate_many(csidh, handles.data(), handles.size(), keys.data(),
                                                 csidh.key_size(), statuses.data(), statuses.size()));
    return statuses;
}

// With no keys, the results are the secrets' own public keys.
[[nodiscard]] inline std::vector<isoforge_status> act_many(Csidh& csidh, std::span<const Batch> batches,
                                                           std::span<std::uint8_t> results,
                                                           std::span<const std::uint8_t> keys,
                                                           std::span<const std::int16_t> secrets) {
    std::vector<isoforge_status> statuses(results.size() / csidh.key_size());
    if (batches.empty() || results.size() % csidh.key_size() != 0 ||
        (!keys.empty() && keys.size() != results.size()) ||
        secrets.size() != statuses.size() * csidh.primes().size()) {
        throw Error(ISOFORGE_WRONG_LENGTH);
    }
    const std::vector<isoforge_batch*> handles(batches.begin(), batches.end());
    throw_if_failed(isoforge_csidh_act_many(
        csidh, handles.data(), handles.size(), results.data(), keys.empty() ? nullptr : keys.data(),
        csidh.key_size(), secrets.data(), csidh.primes().size(), statuses.data(), statuses.size()));
    return statuses;
}

}  // namespace isoforge
