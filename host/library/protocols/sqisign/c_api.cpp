// <isoforge/sqisign.h>.
#include "host/library/field/boundary.hpp"
#include "host/library/protocols/sqisign/bulk.hpp"

struct isoforge_sqisign : isoforge::sqisign::Verifier {
    using Verifier::Verifier;
};

struct isoforge_sqisign_bulk : isoforge::sqisign::BulkVerifier {
    using BulkVerifier::BulkVerifier;
};

namespace isoforge::sqisign {
namespace {

template <class Handle>
isoforge_status create_verifier(Handle** handle, const isoforge_field* field,
                                const isoforge_sqisign_options* options) {
    return core::guard([&] {
        core::require_pointers(handle);
        *handle = nullptr;
        core::require_pointers(field);
        const isoforge_sqisign_options given = core::read_options(options);
        if (given.lanes > ISOFORGE_LANES_PORTABLE_52) throw Error(ISOFORGE_INVALID_OPTION);
        const SecurityLevel* const level = level_of(field);
        if (level == nullptr) throw Error(ISOFORGE_NOT_A_SQISIGN_PRIME);
        *handle = new Handle(
            Field::borrow(field), *level,
            {std::max(given.threads, 1U), static_cast<isoforge_lanes>(given.lanes), given.signatures});
    });
}

}  // namespace
}  // namespace isoforge::sqisign

const isoforge_sqisign_sizes* isoforge_sqisign_get_sizes(const isoforge_field* field) {
    const isoforge::sqisign::SecurityLevel* const level = isoforge::sqisign::level_of(field);
    return level != nullptr ? &level->sizes : nullptr;
}

isoforge_status isoforge_sqisign_create(isoforge_sqisign** sqisign, const isoforge_field* field,
                                        const isoforge_sqisign_options* options) {
    return isoforge::sqisign::create_verifier(sqisign, field, options);
}

void isoforge_sqisign_destroy(isoforge_sqisign* sqisign) { delete sqisign; }

isoforge_status isoforge_sqisign_verify(isoforge_sqisign* sqisign, const isoforge_sqisign_job* job) {
    return sqisign == nullptr || job == nullptr ? ISOFORGE_NULL_POINTER : sqisign->verify(*job);
}

isoforge_status isoforge_sqisign_bulk_create(isoforge_sqisign_bulk** bulk, const isoforge_field* field,
                                             const isoforge_sqisign_options* options) {
    return isoforge::sqisign::create_verifier(bulk, field, options);
}

void isoforge_sqisign_bulk_destroy(isoforge_sqisign_bulk* bulk) { delete bulk; }

isoforge_status isoforge_sqisign_bulk_verify(isoforge_sqisign_bulk* bulk, isoforge_status* statuses,
                                             const isoforge_sqisign_job* jobs, size_t count) {
    if (bulk == nullptr || (count > 0 && (statuses == nullptr || jobs == nullptr)))
        return ISOFORGE_NULL_POINTER;
    const std::span all(statuses, count);
    const isoforge_status fault = isoforge::core::guard([&] { bulk->verify(all, {jobs, count}); });
    if (fault != ISOFORGE_OK) std::ranges::fill(all, fault);
    const auto refusal =
        std::ranges::find_if(all, [](isoforge_status status) { return status != ISOFORGE_OK; });
    return refusal != all.end() ? *refusal : ISOFORGE_OK;
}
