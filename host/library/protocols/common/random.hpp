#pragma once

#include <cstdint>
#include <span>

namespace isoforge::protocols {

// From the system's generator. Throws Error.
void fill_random(std::span<std::uint8_t> bytes);

}  // namespace isoforge::protocols
