#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

namespace isoforge::sqisign {

// SHAKE256 of FIPS 202, of the parts in a row, for a digest of at most 136 bytes, which may overlap them.
// OpenSSL's allocates for each hash, and a verification takes up to 512.
void shake256(std::span<std::uint8_t> digest, std::initializer_list<std::span<const std::uint8_t>> parts);

}  // namespace isoforge::sqisign
