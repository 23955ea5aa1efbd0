// Pushing many points on a device in C++, over <isoforge/push.h>, which states the contract.
#pragma once

#include <isoforge/push.h>

#include <isoforge/batch.hpp>
#include <isoforge/chain.hpp>
#include <isoforge/isogeny.hpp>

namespace isoforge {

inline void push(Chain& chain, const Batch& batch, isoforge_point* images, const isoforge_point* points,
                 std::size_t count) {
    batch.check(isoforge_chain_push(chain, batch, images, points, count));
}

inline void push(Isogeny& isogeny, const Batch& batch, isoforge_point* images, const isoforge_point* points,
                 std::size_t count) {
    batch.check(isoforge_isogeny_push(isogeny, batch, images, points, count));
}

}  // namespace isoforge
