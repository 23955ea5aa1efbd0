#include "tools/cli/support/job_bytes.hpp"

#include <fmt/format.h>

#include <charconv>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {

std::vector<std::uint8_t> read_hex(const Job& job, const std::string& key) {
    std::string hex = job.word(key);
    std::erase_if(hex, [](unsigned char c) { return std::isspace(c) != 0; });
    if (hex.starts_with("0x")) hex.erase(0, 2);
    if (const auto at = hex.find_first_not_of("0123456789abcdef"); at != std::string::npos) {
        throw InputError("{}: character {} is not a hexadecimal digit", key, at + 1);
    }
    if (hex.size() % 2 != 0)
        throw InputError("{}: its length is {} hexadecimal digits, and a byte takes two", key, hex.size());
    std::vector<std::uint8_t> bytes(hex.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i)
        std::from_chars(&hex[2 * i], &hex[2 * i + 2], bytes[i], 16);
    return bytes;
}

std::string write_hex(std::span<const std::uint8_t> bytes) {
    return fmt::format("{:02X}", fmt::join(bytes, ""));
}

std::vector<std::uint8_t> little_endian_bytes(const Integer& n) {
    std::vector<std::uint8_t> bytes(std::max((bit_length(n) + 7) / 8, 1U));
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

Integer integer_of_bytes(std::span<const std::uint8_t> little_endian) {
    Integer n;
    mpz_import(n.get_mpz_t(), little_endian.size(), -1, 1, 0, 0, little_endian.data());
    return n;
}

}  // namespace isoforge::cli
