#include "host/library/protocols/sqisign/bulk.hpp"

namespace isoforge::sqisign {

BulkVerifier::BulkVerifier(const Field& field, const SecurityLevel& level, std::uint32_t threads,
                           isoforge_lanes lanes) {
    while (workers_.size() < std::min(threads, core::available_cores()))
        workers_.emplace_back(field, level, 1, lanes);
}

void BulkVerifier::verify(std::span<isoforge_status> statuses, std::span<const isoforge_sqisign_job> jobs) {
    core::for_each_index(
        jobs.size(), static_cast<unsigned>(workers_.size()),
        [&](std::size_t i, unsigned thread) { statuses[i] = workers_[thread].verify(jobs[i]); });
}

}  // namespace isoforge::sqisign
