// Bytes and verdicts that must not leak.
#pragma once

#include "host/library/field/boundary.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::protocols {

using core::Mask;
using Bytes = std::span<std::uint8_t>;
using ConstBytes = std::span<const std::uint8_t>;

// Zero at first, and wiped when they go.
class SecretBytes {
public:
    explicit SecretBytes(std::size_t size) : size_(size), limbs_(core::limbs_for_bits(8 * size)) {}

    [[nodiscard]] Bytes bytes() { return {reinterpret_cast<std::uint8_t*>(limbs_.data()), size_}; }

private:
    std::size_t size_;
    core::SecretLimbs limbs_;
};

inline Mask succeeded(isoforge_status status) { return core::mask_of_zero(status); }

// The first that is not ISOFORGE_OK, without a branch.
inline isoforge_status first_failure(isoforge_status first, isoforge_status second) {
    return static_cast<isoforge_status>(first | (second & succeeded(first)));
}

// As core::guard(), for a body that returns a status on which nothing may branch.
template <class Body>
isoforge_status guard_secret(Body&& body) noexcept {
    isoforge_status secret = ISOFORGE_OK;
    const isoforge_status thrown = core::guard([&] { secret = body(); });
    return first_failure(thrown, secret);
}

// A caller's buffer, which must have this length. Throws Error.
template <class Byte>
std::span<Byte> buffer(Byte* bytes, std::size_t length, std::size_t required) {
    if (length != required) throw Error(ISOFORGE_WRONG_LENGTH);
    core::require_pointers(bytes);
    return {bytes, length};
}

}  // namespace isoforge::protocols
