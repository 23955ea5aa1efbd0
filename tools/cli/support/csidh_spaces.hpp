// The key spaces of `csidh`, as jobs write them. Where the library has a status, these name the value.
#pragma once

#include <isoforge/csidh.hpp>

#include "tools/cli/support/job.hpp"

namespace isoforge::cli {

// What a job says under "params", "primes", "batches" and "bound".
struct SpaceRequest {
    // Throws InputError.
    SpaceRequest(const Job& job, const std::string& params);

    // Without a bound of the job's, the least that holds the secret and the usual keys.
    void widen_for(const Csidh::Secret& secret);
    // The field must outlive the result. Throws InputError if the space does not fit its prime.
    [[nodiscard]] Csidh create(const isoforge_field* field, CsidhOptions options) const;

    bool operator==(const SpaceRequest&) const = default;

    std::uint32_t ctidh_set = 0;  // or else:
    CsidhSpace lists;
    std::uint32_t bound = CsidhOptions{}.bound;  // where the lists have none
    bool is_bound_given = false;
};

// Throws InputError unless the secret, which has an exponent for each prime, is in the space.
void require_in_key_space(const Csidh::Secret& secret, const CsidhSpace& space);

// Under the keys that SpaceRequest reads.
JsonObject write_key_space(const Csidh& csidh);

}  // namespace isoforge::cli
