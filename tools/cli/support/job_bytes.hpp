// Strings of bytes, as jobs write them: in plain hexadecimal.
#pragma once

#include "tools/cli/support/job.hpp"

namespace isoforge::cli {

// In either letter case. White space and a leading 0x are skipped. Throws InputError, naming the key.
std::vector<std::uint8_t> read_hex(const Job& job, const std::string& key);
std::string write_hex(std::span<const std::uint8_t> bytes);

// Of |n|, and at least one.
std::vector<std::uint8_t> little_endian_bytes(const Integer& n);
Integer integer_of_bytes(std::span<const std::uint8_t> little_endian);

}  // namespace isoforge::cli
