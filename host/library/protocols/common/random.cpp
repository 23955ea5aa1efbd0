#include "host/library/protocols/common/random.hpp"

#include <unistd.h>

#include <algorithm>
#include <isoforge/error.hpp>

namespace isoforge::protocols {

void fill_random(std::span<std::uint8_t> bytes) {
    constexpr std::size_t most_at_once = 256;
    for (std::size_t at = 0; at < bytes.size(); at += most_at_once) {
        if (getentropy(&bytes[at], std::min(most_at_once, bytes.size() - at)) != 0) {
            throw Error(ISOFORGE_NO_RANDOMNESS);
        }
    }
}

}  // namespace isoforge::protocols
