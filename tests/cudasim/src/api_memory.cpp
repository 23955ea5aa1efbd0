// Runtime API: allocating, copying and filling memory.
#include "runtime.h"

using namespace sim;

namespace {

void* create(Allocation::Kind kind, size_t size, const char* name) {
    return size ? reinterpret_cast<void*>(allocate(kind, size, currentDevice, name).base) : nullptr;
}

Allocation& owned(void* pointer, Allocation::Kind kind, Allocation::Kind orKind) {
    Allocation* a = findAllocation(u64(pointer));
    require(a && a->base == u64(pointer), cudaErrorInvalidValue,
            format("%p is not the start of an allocation", pointer));
    require(a->liveSize, cudaErrorInvalidValue,
            format("double free of %lu bytes from %s", a->size, a->name.c_str()));
    require(a->kind == kind || a->kind == orKind, cudaErrorInvalidValue,
            "wrong function for memory from " + a->name);
    return *a;
}

// Like the real calls, this waits for work that may still use the memory.
void destroy(void* pointer, Allocation::Kind kind, Allocation::Kind orKind) {
    if (!pointer) return;
    int device = owned(pointer, kind, orKind).device;
    synchronise(device), synchronise(currentDevice);
    release(owned(pointer, kind, orKind));
}

// One side of a copy, checked when it is queued and again when it runs.
struct Range {
    u64 address, size;
    Allocation* allocation;  // null for pageable host memory

    Range(const void* pointer, u64 size)
        : address(u64(pointer)), size(size), allocation(findAllocation(address)) {
        require(pointer, cudaErrorInvalidValue, "null pointer");
        checkBounds();
    }
    void checkBounds() const {
        if (allocation && !allocation->holds(address, size))
            throw Fault{cudaErrorInvalidValue, explainAddress(address, size)};
    }
    bool onDevice() const { return allocation && !allocation->onHost(); }
    char* bytes() const {
        if (!allocation) return reinterpret_cast<char*>(address);
        checkBounds();
        if (allocation->pending)
            throw Fault{cudaErrorInvalidValue,
                        "copy or fill " + explainDenial(*allocation, allocation->device)};
        return allocation->at(address);
    }
};

void checkDirection(const Range& to, const Range& from, cudaMemcpyKind kind) {
    static const char* names[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
    require(kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection, "not a cudaMemcpyKind");
    if (kind == cudaMemcpyDefault) return;
    auto fits = [](const Range& r, bool device) { return device ? r.allocation != nullptr : !r.onDevice(); };
    if (!fits(to, kind & 1) || !fits(from, kind & 2))
        throw Fault{cudaErrorInvalidValue, format("wrong direction: cudaMemcpy%s, but the pointers are %s",
                                                  names[kind], names[to.onDevice() + 2 * from.onDevice()])};
}

struct Shape {
    size_t width, height = 1, toPitch = width, fromPitch = width;
};

void copy(void* dst, const void* src, Shape s, cudaMemcpyKind kind, cudaStream_t stream, bool async) {
    if (!s.width || !s.height) return;
    require(s.width <= s.toPitch && s.width <= s.fromPitch, cudaErrorInvalidPitchValue,
            "the width exceeds a pitch");
    Range to(dst, (s.height - 1) * s.toPitch + s.width), from(src, (s.height - 1) * s.fromPitch + s.width);
    checkDirection(to, from, kind);
    // Pageable memory is read or written before the call returns; a copy within the device never blocks.
    std::string staged;
    if (async && !from.allocation && to.onDevice()) staged.assign(from.bytes(), from.size);
    bool blocks =
        async ? !to.allocation || (!from.allocation && staged.empty()) : !(to.onDevice() && from.onDevice());
    if (blocks && !streamOf(stream).end().reached()) recordWait(false);
    enqueue(stream, [=, staged = std::move(staged)] {
        const char* source = staged.empty() ? from.bytes() : staged.data();
        for (size_t y = 0; y < s.height; ++y)
            memmove(to.bytes() + y * s.toPitch, source + y * s.fromPitch, s.width);
    });
    if (blocks) streamOf(stream).end().wait();
}

void fill(void* dst, int value, Shape s, cudaStream_t stream, bool async) {
    if (!s.width || !s.height) return;
    Range to(dst, (s.height - 1) * s.toPitch + s.width);
    require(to.allocation, cudaErrorInvalidValue, "not device memory");
    enqueue(stream, [=] {
        for (size_t y = 0; y < s.height; ++y) memset(to.bytes() + y * s.toPitch, value, s.width);
    });
    if (!async && !to.onDevice()) streamOf(stream).end().wait();
}

char* symbolAt(const void* symbol, size_t offset) {
    return reinterpret_cast<char*>(symbolAllocation(symbol).base) + offset;
}

}  // namespace

cudaError_t cudaMalloc(void** p, size_t n)
    API(*p = nullptr, *p = create(Allocation::Device, n, "cudaMalloc")) cudaError_t
    cudaMallocManaged(void** p, size_t n, unsigned)
        API(*p = create(Allocation::Managed, n, "cudaMallocManaged")) cudaError_t
    cudaMallocHost(void** p, size_t n) API(*p = create(Allocation::Pinned, n, "cudaMallocHost")) cudaError_t
    cudaHostAlloc(void** p, size_t n, unsigned)
        API(*p = create(Allocation::Pinned, n, "cudaHostAlloc")) cudaError_t cudaFree(void* p)
            API(destroy(p, Allocation::Device, Allocation::Managed)) cudaError_t cudaFreeHost(void* p)
                API(destroy(p, Allocation::Pinned, Allocation::Pinned)) cudaError_t
    cudaHostUnregister(void* p) API(destroy(p, Allocation::Registered, Allocation::Registered))

        cudaError_t
    cudaMallocPitch(void** p, size_t* pitch, size_t width, size_t height)
        API(*pitch = roundUp(width, 512), *p = create(Allocation::Device, *pitch* height, "cudaMallocPitch"))

            cudaError_t cudaFreeAsync(void* p, cudaStream_t s)
                API(require(!options().noPools, cudaErrorNotSupported); if (!p) return;
                    owned(p, Allocation::Device, Allocation::Device);
                    enqueue(s, [=] { release(owned(p, Allocation::Device, Allocation::Device)); }))

                    cudaError_t cudaMemAdvise(const void* p, size_t n, cudaMemoryAdvise, cudaMemLocation)
                        API((void)Range(p, n)) cudaError_t
    cudaMemPrefetchAsync(const void* p, size_t n, cudaMemLocation, unsigned, cudaStream_t)
        API((void)Range(p, n))

            cudaError_t cudaHostRegister(void* p, size_t n, unsigned)
                API(require(p&& n, cudaErrorInvalidValue, "empty range");
                    require(!findAllocation(u64(p)), cudaErrorHostMemoryAlreadyRegistered);
                    registerHost(p, n, currentDevice))

                    cudaError_t
    cudaHostGetDevicePointer(void** device, void* host, unsigned)
        API(Range range(host, 1);
            require(range.allocation && !range.onDevice(), cudaErrorInvalidValue, "not pinned memory");
            *device = host)

            cudaError_t cudaMemGetInfo(size_t* free, size_t* total)
                API(if (free) * free = options().memory - bytesInUse(currentDevice);
                    if (total) * total = options().memory)

                    cudaError_t
    cudaPointerGetAttributes(cudaPointerAttributes* out, const void* p)
        API(Allocation* a = findAllocation(u64(p)); *out = {.type = cudaMemoryTypeUnregistered,
                                                            .device = cudaInvalidDeviceId,
                                                            .hostPointer = const_cast<void*>(p)};
            if (!a || !a->holds(u64(p), 1)) return;
            out->type = !a->onHost()                     ? cudaMemoryTypeDevice
                        : a->kind == Allocation::Managed ? cudaMemoryTypeManaged
                                                         : cudaMemoryTypeHost;
            out->device = a->device, out->devicePointer = const_cast<void*>(p);
            if (!a->onHost()) out->hostPointer = nullptr)

            cudaError_t cudaMemcpy(void* to, const void* from, size_t n, cudaMemcpyKind kind)
                API(copy(to, from, {n}, kind, 0, false))

                    cudaError_t
    cudaMemcpyAsync(void* to, const void* from, size_t n, cudaMemcpyKind kind, cudaStream_t s)
        API(copy(to, from, {n}, kind, s, true))

            cudaError_t
    cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                 cudaMemcpyKind kind) API(copy(to, from, {width, height, toPitch, fromPitch}, kind, 0, false))

        cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                      size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t s)
            API(copy(to, from, {width, height, toPitch, fromPitch}, kind, s, true))

                cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t n)
                    API(synchronise(toDevice), synchronise(fromDevice);
                        copy(to, from, {n}, cudaMemcpyDeviceToDevice, 0, false), synchronise(currentDevice))

                        cudaError_t
    cudaMemcpyPeerAsync(void* to, int, const void* from, int, size_t n, cudaStream_t s)
        API(copy(to, from, {n}, cudaMemcpyDeviceToDevice, s, true))

            cudaError_t
    cudaMemcpyToSymbol(const void* symbol, const void* from, size_t n, size_t offset, cudaMemcpyKind kind)
        API(copy(symbolAt(symbol, offset), from, {n}, kind, 0, false))

            cudaError_t
    cudaMemcpyFromSymbol(void* to, const void* symbol, size_t n, size_t offset, cudaMemcpyKind kind)
        API(copy(to, symbolAt(symbol, offset), {n}, kind, 0, false))

            cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t n, size_t offset,
                                                cudaMemcpyKind kind, cudaStream_t s)
                API(copy(symbolAt(symbol, offset), from, {n}, kind, s, true))

                    cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t n,
                                                          size_t offset, cudaMemcpyKind kind, cudaStream_t s)
                        API(copy(to, symbolAt(symbol, offset), {n}, kind, s, true))

                            cudaError_t cudaGetSymbolAddress(void** p, const void* symbol)
                                API(*p = symbolAt(symbol, 0)) cudaError_t
    cudaGetSymbolSize(size_t* n, const void* symbol) API(*n = symbolAllocation(symbol).size)

        cudaError_t cudaMemset(void* p, int value, size_t n) API(fill(p, value, {n}, 0, false)) cudaError_t
    cudaMemsetAsync(void* p, int value, size_t n, cudaStream_t s) API(fill(p, value, {n}, s, true))

        cudaError_t cudaMemset2D(void* p, size_t pitch, int value, size_t width, size_t height)
            API(fill(p, value, {width, height, pitch}, 0, false))

                cudaError_t
    cudaMemset2DAsync(void* p, size_t pitch, int value, size_t width, size_t height, cudaStream_t s)
        API(fill(p, value, {width, height, pitch}, s, true))
