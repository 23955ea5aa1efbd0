#include "host/library/protocols/sqisign/signature.hpp"

#include <algorithm>
#include <bit>

namespace isoforge::sqisign {
namespace {

constexpr SecurityLevel security_levels[] = {
    {5, 248, 126, 64, 32, 16, 16}, {65, 376, 192, 256, 48, 25, 24}, {27, 500, 253, 512, 64, 32, 32}};

// p is ones up to the power of 2, and then cofactor - 1, which ends in the last byte.
bool is_prime_of(const SecurityLevel& level, ByteView p) {
    const std::uint32_t top = (level.cofactor << level.two_power % 8) - 1;
    std::array<std::uint8_t, max_part_bytes> expected{};
    std::fill_n(expected.begin(), level.two_power / 8, 0xff);
    for (std::size_t i = level.two_power / 8; i < level.part_bytes; ++i)
        expected[i] = static_cast<std::uint8_t>(top >> 8 * (i - level.two_power / 8));
    return std::ranges::equal(p, std::span(expected).first(level.part_bytes));
}

bool fits_in_bits(ByteView n, std::size_t bits) {
    while (!n.empty() && n.back() == 0) n = n.first(n.size() - 1);
    return n.empty() || 8 * (n.size() - 1) + std::bit_width(n.back()) <= bits;
}

ByteView take_front(ByteView& bytes, std::size_t count) {
    const ByteView front = bytes.first(count);
    bytes = bytes.subspan(count);
    return front;
}

}  // namespace

const SecurityLevel* level_of(const isoforge_field* field) {
    std::array<std::uint8_t, max_part_bytes> p{};
    const std::size_t length = isoforge_encoded_size(field) / 2;
    if (isoforge_field_degree(field) != 2 || length > p.size() ||
        isoforge_field_modulus(field, p.data(), length) != ISOFORGE_OK)
        return nullptr;
    const auto* const found = std::ranges::find_if(
        security_levels, [&](const SecurityLevel& level) { return is_prime_of(level, {p.data(), length}); });
    return found != std::end(security_levels) ? found : nullptr;
}

isoforge_status Signature::read(const SecurityLevel& level, const isoforge_sqisign_job& job) {
    if (job.public_length != level.sizes.public_key || job.signature_length != level.sizes.signature)
        return ISOFORGE_WRONG_LENGTH;
    if (job.public_key == nullptr || job.signature == nullptr ||
        (job.message == nullptr && job.message_length > 0))
        return ISOFORGE_NULL_POINTER;
    message = {job.message, job.message_length};
    key_coefficient = {job.public_key, 2 * level.part_bytes};
    key_hint = job.public_key[2 * level.part_bytes];

    ByteView rest(job.signature, job.signature_length);
    auxiliary_coefficient = take_front(rest, 2 * level.part_bytes);
    backtracking = take_front(rest, 1)[0];
    short_steps = take_front(rest, 1)[0];
    for (auto& row : matrix) {
        for (ByteView& entry : row) entry = take_front(rest, level.entry_bytes);
    }
    challenge = take_front(rest, level.challenge_bytes);
    auxiliary_hint = rest[0];
    challenge_hint = rest[1];

    if (backtracking + short_steps > level.response_bits) return ISOFORGE_INVALID_SIGNATURE;
    steps = level.response_bits - backtracking - short_steps;
    bool is_in_range = steps != 1 && fits_in_bits(challenge, level.challenge_bits());
    for (const auto& row : matrix) {
        for (const ByteView entry : row) is_in_range &= fits_in_bits(entry, matrix_bits());
    }
    return is_in_range ? ISOFORGE_OK : ISOFORGE_INVALID_SIGNATURE;
}

}  // namespace isoforge::sqisign
