// What protocols on chains of degree 2^f ask beyond the walk; <isoforge/chain.h> states the contracts.
#pragma once

#include "host/library/chain/chain.hpp"

namespace isoforge::core {

void two_isogeny(const Field& f, Limb* codomain, Limb* images, const Limb* points, std::size_t count,
                 const Limb* kernel);
Mask kernel_has_origin(const Chain& chain);
// Returns whether the chain has such a part.
bool partial_codomain(const Chain& chain, Limb* codomain, std::uint32_t e);

}  // namespace isoforge::core
