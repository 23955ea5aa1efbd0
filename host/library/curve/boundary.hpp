// From the opaque points and curves of the C interface to those of the core.
#pragma once

#include <isoforge/curve.h>

#include "host/library/field/boundary.hpp"

namespace isoforge::core {

inline Limb* unwrap(isoforge_point* p) { return reinterpret_cast<Limb*>(p); }
inline const Limb* unwrap(const isoforge_point* p) { return reinterpret_cast<const Limb*>(p); }
inline Limb* unwrap(isoforge_curve* curve) { return reinterpret_cast<Limb*>(curve); }
inline const Limb* unwrap(const isoforge_curve* curve) { return reinterpret_cast<const Limb*>(curve); }

template <class... Pointee>
bool is_any_null(const Pointee*... pointers) {
    return (!pointers || ...);
}

// Without a branch, so that only the status reveals the condition.
inline isoforge_status status_unless(Mask condition, isoforge_status failure) {
    return static_cast<isoforge_status>(~condition & static_cast<Limb>(failure));
}

// A caller's powers of distinct primes. Throws Error if they are not.
std::span<const isoforge_prime_power> read_factors(const isoforge_prime_power* factors, std::size_t count);

}  // namespace isoforge::core
