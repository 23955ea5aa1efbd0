#pragma once

#include <deque>

#include "host/library/protocols/sqisign/verifier.hpp"

namespace isoforge::sqisign {

class BulkVerifier {
public:
    BulkVerifier(const Field& field, const SecurityLevel& level, std::uint32_t threads, isoforge_lanes lanes);

    void verify(std::span<isoforge_status> statuses, std::span<const isoforge_sqisign_job> jobs);

private:
    std::deque<Verifier> workers_;
};

}  // namespace isoforge::sqisign
