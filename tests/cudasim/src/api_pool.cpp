// Runtime API: memory pools and stream-ordered allocation. A pool reserves only what is in use.
#include <set>

#include "runtime.h"

using namespace sim;

namespace {

auto& pools = *new std::set<Pool*>;
Pool *defaultPools[kMaxDevices], *currentPools[kMaxDevices];

cudaMemPool_t handleOf(Pool* pool) { return reinterpret_cast<cudaMemPool_t>(*pools.insert(pool).first); }

Pool& poolOf(cudaMemPool_t handle) {
    auto* pool = reinterpret_cast<Pool*>(handle);
    require(pools.count(pool), cudaErrorInvalidValue, "not a memory pool, or already destroyed");
    return *pool;
}

Pool* newPool(const Pool& pool) { return require(!options().noPools, cudaErrorNotSupported), new Pool(pool); }

Pool* defaultPool(int device) {
    checkDevice(device);
    return defaultPools[device] ? defaultPools[device] : defaultPools[device] = newPool({device});
}

Pool* currentPool(int device) {
    return checkDevice(device), currentPools[device] ? currentPools[device] : defaultPool(device);
}

int deviceAt(cudaMemLocation location) {
    require(location.type != cudaMemLocationTypeInvalid, cudaErrorInvalidValue, "the location has no type");
    if (location.type != cudaMemLocationTypeDevice) fatal("unsupported: memory pools on the host");
    return checkDevice(location.id), location.id;
}

void allocateAsync(void** out, size_t size, Pool& pool, cudaStream_t stream, const char* name) {
    *out = nullptr, streamOf(stream);
    if (!size) return;
    auto fits = [&] {
        return size <= options().memory - bytesInUse(pool.device) &&
               (!pool.maxSize || size <= pool.maxSize - pool.used);
    };
    if (!fits()) synchronise(pool.device);  // queued frees may make room
    require(fits(), cudaErrorMemoryAllocation);
    Allocation& a = allocate(Allocation::Device, size, pool.device, name);
    a.pool = &pool, a.pending = true, pool.used += size;
    pool.usedHigh = std::max(pool.usedHigh, pool.used),
    pool.reservedHigh = std::max(pool.reservedHigh, pool.used);
    enqueue(stream, [&a] { a.pending = false; });
    *out = reinterpret_cast<void*>(a.base);
}

void withAttribute(Pool& pool, cudaMemPoolAttr which, auto body) {
    switch (which) {
        case cudaMemPoolReuseFollowEventDependencies: return body(pool.reuse[0]);
        case cudaMemPoolReuseAllowOpportunistic: return body(pool.reuse[1]);
        case cudaMemPoolReuseAllowInternalDependencies: return body(pool.reuse[2]);
        case cudaMemPoolAttrReleaseThreshold: return body(pool.releaseThreshold);
        case cudaMemPoolAttrReservedMemCurrent:
        case cudaMemPoolAttrUsedMemCurrent: return body(pool.used);
        case cudaMemPoolAttrReservedMemHigh: return body(pool.reservedHigh);
        case cudaMemPoolAttrUsedMemHigh: return body(pool.usedHigh);
        default: throw Fault{cudaErrorInvalidValue, "not a cudaMemPoolAttr"};
    }
}

}  // namespace

cudaError_t cudaMallocAsync(void** p, size_t n, cudaStream_t s)
    API(allocateAsync(p, n, *currentPool(streamOf(s).device), s, "cudaMallocAsync"))

        cudaError_t cudaMallocFromPoolAsync(void** p, size_t n, cudaMemPool_t pool, cudaStream_t s)
            API(allocateAsync(p, n, poolOf(pool), s, "cudaMallocFromPoolAsync"))

                cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device)
                    API(*pool = handleOf(defaultPool(device))) cudaError_t
    cudaDeviceGetMemPool(cudaMemPool_t* pool, int device)
        API(*pool = handleOf(currentPool(device))) cudaError_t
    cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) API(poolOf(pool))

        cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
            API(checkDevice(device), require(poolOf(pool).device == device, cudaErrorInvalidValue,
                                             "the pool belongs to another device");
                currentPools[device] = &poolOf(pool))

                cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties)
                    API(require(properties->allocType != cudaMemAllocationTypeInvalid, cudaErrorInvalidValue,
                                "allocType is not set");
                        if (properties->allocType != cudaMemAllocationTypePinned)
                            fatal("unsupported: pools of managed memory");
                        *pool = handleOf(newPool({deviceAt(properties->location), properties->maxSize})))

                        cudaError_t
    cudaMemPoolDestroy(cudaMemPool_t handle)
        API(Pool* pool = &poolOf(handle); require(pool != defaultPools[pool->device], cudaErrorInvalidValue,
                                                  "a default pool cannot be destroyed");
            if (pool == currentPools[pool->device]) currentPools[pool->device] = nullptr; pools.erase(pool))

            cudaError_t
    cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr which, void* value)
        API(withAttribute(poolOf(pool), which, [&](auto& field) { memcpy(value, &field, sizeof field); }))

            cudaError_t
    cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr which, void* value)
        API(Pool& pool = poolOf(handle);
            bool mark = which == cudaMemPoolAttrReservedMemHigh || which == cudaMemPoolAttrUsedMemHigh;
            require(which != cudaMemPoolAttrReservedMemCurrent && which != cudaMemPoolAttrUsedMemCurrent,
                    cudaErrorInvalidValue, "the attribute is read-only");
            require(!mark || !*static_cast<u64*>(value), cudaErrorInvalidValue,
                    "a high-water mark can only be set to zero");
            withAttribute(pool, which,
                          [&](auto& field) { memcpy(&field, mark ? &pool.used : value, sizeof field); }))

            cudaError_t
    cudaMemPoolSetAccess(cudaMemPool_t handle, const cudaMemAccessDesc* list, size_t count)
        API(Pool& pool = poolOf(handle); for (size_t i = 0; i < count; ++i) {
            int device = deviceAt(list[i].location);
            if (list[i].flags == cudaMemAccessFlagsProtRead)
                fatal("unsupported: read-only access to a memory pool");
            require(list[i].flags || device != pool.device, cudaErrorInvalidDevice,
                    "a pool's own device cannot lose access");
            pool.access[device] = list[i].flags;
        })
