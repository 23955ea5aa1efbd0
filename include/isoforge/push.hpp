// Pushing many points on a device in C++, over <isoforge/push.h>, which states the contract.
#pragma once

#include <isoforge/push.h>

#include <isoforge/batch.hpp>
#include <isoforge/chain.hpp>
#include <isoforge/isogeny.hpp>

namespace isoforge {

inline void push(Chain& chain, const Device& device, isoforge_point* images, const isoforge_point* points,
                 std::size_t count) {
    throw_if_failed(isoforge_chain_push(chain, device.get(), images, points, count));
}

inline void push(Isogeny& isogeny, const Device& device, isoforge_point* images, const isoforge_point* points,
                 std::size_t count) {
    throw_if_failed(isoforge_isogeny_push(isogeny, device.get(), images, points, count));
}

}  // namespace isoforge
