// <isoforge/surface.h>.
#include <isoforge/surface.h>

#include "host/library/chain/boundary.hpp"
#include "host/library/curve/full_point.hpp"
#include "host/library/surface/surface_chain.hpp"

namespace core = isoforge::core;
using core::unwrap;

namespace {

core::SurfaceChain& inner(isoforge_surface_chain* chain) { return *static_cast<core::SurfaceChain*>(chain); }
const core::SurfaceChain& inner(const isoforge_surface_chain* chain) {
    return *static_cast<const core::SurfaceChain*>(chain);
}

}  // namespace

isoforge_status isoforge_surface_chain_create(isoforge_surface_chain** chain, const isoforge_field* field,
                                              uint32_t most_steps, const isoforge_surface_options* options) {
    return core::guard([&] {
        core::require_pointers(chain);
        *chain = nullptr;
        core::require_pointers(field);
        const isoforge_surface_options given = core::read_options(options);
        if (given.planner > ISOFORGE_PLANNER_BEST || given.lanes > ISOFORGE_LANES_PORTABLE_52 ||
            (given.costs != nullptr && given.schedule != nullptr)) {
            throw isoforge::Error(ISOFORGE_INVALID_OPTION);
        }
        core::SurfaceOptions own{.threads = given.threads,
                                 .points = given.points,
                                 .planner = core::planner_of(static_cast<isoforge_planner>(given.planner)),
                                 .lanes = static_cast<isoforge_lanes>(given.lanes)};
        if (given.costs != nullptr) own.costs = core::read_costs(*given.costs);
        std::optional<isoforge::strategy::Plan> plan;
        if (given.schedule != nullptr) own.plan = &plan.emplace(core::read_schedule(*given.schedule));
        *chain = new core::SurfaceChain(unwrap(field), most_steps, own);
    });
}

void isoforge_surface_chain_destroy(isoforge_surface_chain* chain) {
    delete static_cast<core::SurfaceChain*>(chain);
}

uint32_t isoforge_surface_chain_threads(const isoforge_surface_chain* chain) {
    return inner(chain).threads();
}

isoforge_status isoforge_surface_chain_walk(isoforge_surface_chain* chain, isoforge_point* images,
                                            const isoforge_full_point* points, size_t count,
                                            const isoforge_full_point* kernel, uint32_t n, uint32_t extra,
                                            const isoforge_curve* domain) {
    if (core::is_any_null(chain, kernel, domain) || (count > 0 && core::is_any_null(images, points)))
        return ISOFORGE_NULL_POINTER;
    return inner(chain).walk(unwrap(images), unwrap(points), count, unwrap(kernel), n, extra, unwrap(domain));
}

void isoforge_surface_chain_codomain(const isoforge_surface_chain* chain, isoforge_curve* codomain) {
    inner(chain).codomain(unwrap(codomain));
}

isoforge_status isoforge_surface_chain_evaluate(isoforge_surface_chain* chain, isoforge_point* images,
                                                const isoforge_full_point* points, size_t count) {
    if (chain == nullptr || (count > 0 && core::is_any_null(images, points))) return ISOFORGE_NULL_POINTER;
    return core::status_unless(inner(chain).evaluate(unwrap(images), unwrap(points), count),
                               ISOFORGE_NOT_ON_CURVE);
}

int isoforge_surface_chain_is_kani_split(const isoforge_surface_chain* chain) {
    return core::to_condition(inner(chain).is_kani_split());
}
