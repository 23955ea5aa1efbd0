#include <isoforge/push.h>

#include "host/library/batch/boundary.hpp"
#include "host/library/curve/boundary.hpp"
#include "host/library/push/point_map.hpp"

using namespace isoforge::core;

namespace {

template <class Map>
isoforge_status push(Map* map, isoforge_batch* handle, isoforge_point* images, const isoforge_point* points,
                     size_t count) {
    return guard_on(handle, [&] {
        require_pointers(map);
        Batch& batch = *static_cast<Batch*>(handle);
        if (&batch.field() != &map->field()) throw isoforge::Error(ISOFORGE_MIXED_FIELDS);
        if (count == 0) return;
        require_pointers(images, points);
        // The CPU has a better plan than the device's.
        if (batch.engine().stream() == nullptr) return map->evaluate(unwrap(images), unwrap(points), count);
        PointMap(*map).push(batch, unwrap(images), unwrap(points), count);
    });
}

}  // namespace

isoforge_status isoforge_chain_push(isoforge_chain* chain, isoforge_batch* batch, isoforge_point* images,
                                    const isoforge_point* points, size_t count) {
    return push(static_cast<Chain*>(chain), batch, images, points, count);
}

isoforge_status isoforge_isogeny_push(isoforge_isogeny* isogeny, isoforge_batch* batch,
                                      isoforge_point* images, const isoforge_point* points, size_t count) {
    return push(static_cast<Isogeny*>(isogeny), batch, images, points, count);
}
