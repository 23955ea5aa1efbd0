#include <isoforge/push.h>

#include "host/curve/boundary.hpp"
#include "host/push/point_map.hpp"

using namespace isoforge::core;

namespace {

unsigned threads_of(const Chain& chain) { return chain.threads(); }
unsigned threads_of(const Isogeny& isogeny) { return isogeny.plan().threads; }

template <class Map>
isoforge_status push(Map* map, isoforge_device* device, isoforge_point* images, const isoforge_point* points,
                     size_t count) {
    return guard([&] {
        require_pointers(map);
        if (count == 0) return;
        require_pointers(images, points);
        if (device == nullptr) return map->evaluate(unwrap(images), unwrap(points), count);
        const PointMap data(*map);
        Batch batch(map->field(), static_cast<Device*>(device), {0, threads_of(*map), 0, 0, nullptr});
        data.push(batch, unwrap(images), unwrap(points), count);
    });
}

}  // namespace

isoforge_status isoforge_chain_push(isoforge_chain* chain, isoforge_device* device, isoforge_point* images,
                                    const isoforge_point* points, size_t count) {
    return push(static_cast<Chain*>(chain), device, images, points, count);
}

isoforge_status isoforge_isogeny_push(isoforge_isogeny* isogeny, isoforge_device* device,
                                      isoforge_point* images, const isoforge_point* points, size_t count) {
    return push(static_cast<Isogeny*>(isogeny), device, images, points, count);
}
