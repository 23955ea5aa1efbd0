#pragma once

#include <isoforge/csidh.hpp>

#include "host/library/protocols/common/natural.hpp"

namespace isoforge::csidh {

struct CtidhSet {
    protocols::Natural modulus;
    CsidhSpace space;
};

// The sets of highctidh. Throws Error for another number.
CtidhSet ctidh_set(std::uint32_t number);

}  // namespace isoforge::csidh
