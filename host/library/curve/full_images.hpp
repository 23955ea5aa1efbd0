#pragma once

#include "host/library/curve/full_point.hpp"
#include "host/library/parallel/function_ref.hpp"

namespace isoforge::core {

// Replaces a row of x-only points by their images.
using MapOfX = FunctionRef<void(Limb* points, std::size_t count)>;

// Pushes full points through any isogeny, given only its map of x. <isoforge/isogeny.h> states the contract.
isoforge_status push_full_points_vartime(const Field& f, Limb* images, const Limb* points, std::size_t count,
                                         const Limb* domain, const Limb* codomain, MapOfX map);

}  // namespace isoforge::core
