#include "memory.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

namespace sim {

bool peerAccess[kMaxDevices][kMaxDevices];

namespace {

constexpr u64 kPage = 4096;
constexpr u64 kGuard = 1 << 20;   // unused addresses on each side of an allocation
constexpr u64 kChunk = 16 << 20;  // larger allocations get their garbage copy-on-write
constexpr u64 kArena = u64(64) << 30;

auto& allocations = *new std::map<u64, Allocation*>;
u64 inUse[kMaxDevices];
struct sigaction previousHandler;

void onSegfault(int, siginfo_t* info, void*) {
    if (Allocation* a = findAllocation(u64(info->si_addr)))
        fprintf(stderr, "cudasim: error: host code dereferenced %s %p (%s)\n",
                !a->onHost()  ? "device pointer"
                : a->liveSize ? "out-of-bounds pointer"
                              : "freed pointer",
                info->si_addr, a->name.c_str());
    sigaction(SIGSEGV, &previousHandler, nullptr);  // the access is retried and crashes as usual
}

char* map(void* where, u64 size, int protection, int file = -1) {
    int flags = MAP_PRIVATE | MAP_NORESERVE | (where ? MAP_FIXED : 0) | (file < 0 ? MAP_ANONYMOUS : 0);
    void* p = mmap(where, size, protection, flags, file, 0);
    if (p == MAP_FAILED) fatal(format("the host refused to map %lu bytes", size));
    return static_cast<char*>(p);
}

u64 reserveAddresses(u64 size) {
    static u64 next, end;
    if (!end) {
        struct sigaction action = {};
        action.sa_sigaction = onSegfault;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        sigaction(SIGSEGV, &action, &previousHandler);
    }
    size = 2 * roundUp(size, kPage) + 2 * kGuard;  // a long overrun should not reach the next one
    if (end - next < size) {
        next = u64(map(nullptr, std::max(size, kArena), PROT_NONE));
        end = next + std::max(size, kArena);
    }
    next += size;
    return next - size + kGuard;
}

char* mapGarbage(void* where, u64 size) {
    char* bytes = map(where, size, PROT_READ | PROT_WRITE);
    u64 done = 0;
    for (; size - done >= kChunk; done += kChunk) {
        static const int file = [] {
            int fd = memfd_create("cudasim", MFD_CLOEXEC);
            std::string garbage(kChunk, char(kGarbage));
            if (write(fd, garbage.data(), kChunk) != s64(kChunk)) fatal("cannot create a memory file");
            return fd;
        }();
        map(bytes + done, kChunk, PROT_READ | PROT_WRITE, file);
    }
    memset(bytes + done, kGarbage, size - done);
    return bytes;
}

}  // namespace

Allocation& allocate(Allocation::Kind kind, u64 size, int device, std::string name) {
    if (size > (kind == Allocation::Device ? options().memory - inUse[device] : u64(1) << 38))
        throw Fault{cudaErrorMemoryAllocation};
    if (kind == Allocation::Device) inUse[device] += size;
    auto* a = new Allocation{kind, reserveAddresses(size), size, size, nullptr, device, std::move(name)};
    a->bytes = mapGarbage(a->onHost() ? reinterpret_cast<void*>(a->base) : nullptr, std::max<u64>(size, 1));
    return *(allocations[a->base] = a);
}

void registerHost(void* pointer, u64 size, int device) {
    allocations[u64(pointer)] =
        new Allocation{Allocation::Registered, u64(pointer), size, size, static_cast<char*>(pointer), device,
                       "cudaHostRegister"};
}

// The record stays: instructions cache it, and it explains a later use after free.
void release(Allocation& a) {
    if (a.kind == Allocation::Device) inUse[a.device] -= a.liveSize;
    if (a.pool) a.pool->used -= a.liveSize;
    if (a.kind == Allocation::Registered)
        allocations.erase(a.base);
    else if (a.liveSize && a.onHost())
        map(a.bytes, a.size, PROT_NONE);
    else if (a.liveSize)
        munmap(a.bytes, a.size);
    a.liveSize = 0;
}

void releaseAll(int device) {
    for (auto [base, a] : std::map(allocations))
        if (a->device == device && !a->pool && a->name.starts_with("cuda")) release(*a);
}

u64 bytesInUse(int device) { return inUse[device]; }

std::string explainDenial(const Allocation& a, int device) {
    if (a.pending) return "not ordered after its " + a.name + " in another stream";
    if (a.onHost() || a.device == device || (a.pool ? a.pool->access[device] : peerAccess[device][a.device]))
        return {};
    return format("memory of device %d, used on device %d without %s", a.device, device,
                  a.pool ? "cudaMemPoolSetAccess" : "peer access");
}

Allocation* findAllocation(u64 address) {
    auto near = [&](Allocation* a) {
        u64 slack = a->kind == Allocation::Registered ? 0 : kGuard;
        return address - (a->base - slack) < a->size + 2 * slack;
    };
    auto above = allocations.upper_bound(address);
    if (above != allocations.begin() && near(std::prev(above)->second)) return std::prev(above)->second;
    return above != allocations.end() && near(above->second) ? above->second : nullptr;
}

std::string explainAddress(u64 address, u64 size) {
    Allocation* a = findAllocation(address);
    if (!a) {
        u8 resident;
        bool mapped = mincore(reinterpret_cast<void*>(address & -kPage), 1, &resident) == 0;
        return address < kGuard ? "null pointer"
               : mapped         ? "ordinary host pointer, or far out of bounds"
                                : "wild pointer";
    }
    return format("%s: %lu bytes at offset %ld of %lu bytes from %s",
                  a->liveSize ? "out of bounds" : "use after free", size, s64(address - a->base), a->size,
                  a->name.c_str());
}

}  // namespace sim
