// The encoding of stored records and of messages between ranks. It is the same on every platform.
#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace isoforge::driver {

class ByteWriter {
public:
    // Seven bits a byte, the lowest first.
    ByteWriter& number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
        bytes += static_cast<char>(value);
        return *this;
    }

    // The highest byte first, so that these sort as their values do.
    ByteWriter& fixed(std::uint64_t value, unsigned width) {
        while (width-- > 0) bytes += static_cast<char>(value >> 8 * width);
        return *this;
    }

    ByteWriter& real(double value) { return fixed(std::bit_cast<std::uint64_t>(value), 8); }

    ByteWriter& text(std::string_view value) {
        number(value.size()).bytes += value;
        return *this;
    }

    std::string bytes;
};

// Throws std::runtime_error past the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const std::uint64_t byte = fixed(1);
            value |= (byte & 0x7f) << shift;
            if (byte < 0x80) break;
        }
        return value;
    }

    std::uint64_t fixed(unsigned width) {
        std::uint64_t value = 0;
        for (const char byte : take(width)) value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    }

    double real() { return std::bit_cast<double>(fixed(8)); }
    std::string_view text() { return take(number()); }
    std::string_view rest() const { return rest_; }

private:
    std::string_view take(std::size_t size) {
        if (size > rest_.size()) throw std::runtime_error("a record or a message ends too early");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

}  // namespace isoforge::driver
