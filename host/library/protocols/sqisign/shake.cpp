#include "host/library/protocols/sqisign/shake.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "host/library/integer/check.hpp"

namespace isoforge::sqisign {
namespace {

static_assert(std::endian::native == std::endian::little, "the sponge reads its lanes as bytes");

using KeccakState = std::array<std::uint64_t, 25>;  // lane (x, y) is at x + 5y

constexpr std::size_t shake_rate = 136;

constexpr auto round_constants = [] {
    std::array<std::uint64_t, 24> constants{};
    unsigned shift_register = 1;
    for (std::uint64_t& constant : constants) {
        for (unsigned j = 0; j < 7; ++j) {
            constant |= std::uint64_t{shift_register & 1} << ((1U << j) - 1);
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
    }
    return constants;
}();

constexpr auto lane_rotations = [] {
    std::array<int, 25> rotations{};
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        x = std::exchange(y, (2 * x + 3 * y) % 5);
    }
    return rotations;
}();

// A row of the result at a time, which keeps it in registers.
[[gnu::always_inline]] inline void keccak_round(KeccakState& r, const KeccakState& a,
                                                std::uint64_t constant) {
    std::uint64_t parity[5];
    std::uint64_t theta[5];
#pragma GCC unroll 5
    for (int x = 0; x < 5; ++x) parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma GCC unroll 5
    for (int x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
#pragma GCC unroll 5
    for (int y = 0; y < 5; ++y) {
        std::uint64_t row[5];
#pragma GCC unroll 5
        for (int x = 0; x < 5; ++x) {
            const int from = (x + 3 * y) % 5 + 5 * x;
            row[x] = std::rotl(a[from] ^ theta[from % 5], lane_rotations[from]);
        }
#pragma GCC unroll 5
        for (int x = 0; x < 5; ++x) r[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    r[0] ^= constant;
}

void keccak_permute(KeccakState& state) {
    KeccakState other;
    for (std::size_t i = 0; i < round_constants.size(); i += 2) {
        keccak_round(other, state, round_constants[i]);
        keccak_round(state, other, round_constants[i + 1]);
    }
}

}  // namespace

void shake256(std::span<std::uint8_t> digest, std::initializer_list<std::span<const std::uint8_t>> parts) {
    ISOFORGE_CHECK(digest.size() <= shake_rate);
    KeccakState state{};
    auto* const bytes = reinterpret_cast<std::uint8_t*>(state.data());
    std::size_t at = 0;
    for (std::span<const std::uint8_t> part : parts) {
        while (!part.empty()) {
            const std::size_t count = std::min(part.size(), shake_rate - at);
            for (std::size_t i = 0; i < count; ++i) bytes[at + i] ^= part[i];
            part = part.subspan(count);
            at = (at + count) % shake_rate;
            if (at == 0) keccak_permute(state);
        }
    }
    bytes[at] ^= 0x1f;
    bytes[shake_rate - 1] ^= 0x80;
    keccak_permute(state);
    std::copy_n(bytes, digest.size(), digest.begin());
}

}  // namespace isoforge::sqisign
