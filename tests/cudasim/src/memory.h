// The global address space. Device addresses are unmapped on the host and are never reused;
// their bytes live elsewhere.
#pragma once
#include "common.h"

namespace sim {

// Pools are never deleted: their allocations may outlive them.
struct Pool {
    int device;
    u64 maxSize = 0;  // zero for no limit
    u64 used = 0, usedHigh = 0, reservedHigh = 0, releaseThreshold = 0;
    int reuse[3] = {1, 1, 1};
    bool access[kMaxDevices] = {};  // for other devices; peer access does not cover pools
};

struct Allocation {
    enum Kind { Device, Symbol, ReadOnly, Managed, Pinned, Registered } kind;
    u64 base, size;
    u64 liveSize;  // zero once freed
    char* bytes;
    int device;
    std::string name;
    Pool* pool = nullptr;
    bool pending = false;  // its stream has not reached the cudaMallocAsync yet
    bool onHost() const { return kind >= Managed; }
    bool holds(u64 address, u64 n) const { return n <= liveSize && address - base <= liveSize - n; }
    char* at(u64 address) const { return bytes + (address - base); }
};

Allocation& allocate(Allocation::Kind kind, u64 size, int device, std::string name);
void registerHost(void* pointer, u64 size, int device);
void release(Allocation& allocation);
void releaseAll(int device);
u64 bytesInUse(int device);
// Says why work that runs now on the device may not touch the allocation; empty if it may.
std::string explainDenial(const Allocation& allocation, int device);

// The allocation, live or freed, that the address is in or next to; null for ordinary host memory.
Allocation* findAllocation(u64 address);
// Says why [address, address + size) cannot be accessed.
std::string explainAddress(u64 address, u64 size);

extern bool peerAccess[kMaxDevices][kMaxDevices];

}  // namespace sim
