// Runtime API: errors, devices and process exit.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <mutex>

#include "runtime.h"

extern "C" const char* simErrorName(int code);  // generated from driver_types.h

namespace sim {

thread_local int currentDevice;
thread_local cudaError_t lastError;
cudaError_t stickyError;
bool exiting;
thread_local bool inHostFunction;

static auto& lock = *new std::recursive_mutex;

static cudaError_t startError() {
    return options().oldDriver ? cudaErrorInsufficientDriver
           : options().devices ? cudaSuccess
                               : cudaErrorNoDevice;
}

// A context lasts as long as the process, and so does its lock.
static bool createContext(int device) {
    static bool created[kMaxDevices];
    std::lock_guard hold(lock);
    if (created[device]) return true;
    if (!options().exclusive.empty()) {
        const std::string path =
            format("%s/gpu%d", options().exclusive.c_str(), options().gpus[device].index);
        const int fd = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
        if (fd < 0) fatal("cannot open " + path);
        if (flock(fd, LOCK_EX | LOCK_NB) != 0) return close(fd), false;
    }
    recordContext(device);
    return created[device] = true;
}

cudaError_t guarded(const char* name, const std::function<void()>& body) {
    std::lock_guard hold(lock);
    try {
        require(!startError(), startError());
        require(createContext(currentDevice), cudaErrorDevicesUnavailable);
        if (inHostFunction)
            throw Fault{cudaErrorNotPermitted, "a host function in a stream may not call CUDA"};
        if (!stickyError) body();
        require(!stickyError, stickyError);
        return cudaSuccess;
    } catch (const Fault& fault) {
        if (!fault.text.empty())
            report(format("%s: %s (%s)", name, fault.text.c_str(), simErrorName(fault.code)));
        return fault.code == cudaErrorNotReady ? fault.code : lastError = fault.code;
    }
}

// Registered first, so it runs last. Work that nobody waited for is still checked.
__attribute__((constructor)) static void registerExit() {
    on_exit(
        [](int status, void*) {
            std::lock_guard hold(lock);
            exiting = true;
            for (int device = 0; device < kMaxDevices; ++device) synchronise(device);
            writeStats();
            checkLinkage();  // again, for libraries from dlopen
            if (status == 0) failIfReported();
        },
        nullptr);
}

// An H100 SXM, but for what a Model changes. Each line gives an attribute, its field in cudaDeviceProp, and
// its value.
#define PROPERTIES(X)                                                                              \
    X(ComputeCapabilityMajor, major, model(device).arch / 10)                                      \
    X(ComputeCapabilityMinor, minor, model(device).arch % 10)                                      \
    X(MultiProcessorCount, multiProcessorCount, options().sms)                                     \
    X(WarpSize, warpSize, 32)                                                                      \
    X(MaxThreadsPerBlock, maxThreadsPerBlock, 1024)                                                \
    X(MaxBlockDimX, maxThreadsDim[0], 1024)                                                        \
    X(MaxBlockDimY, maxThreadsDim[1], 1024)                                                        \
    X(MaxBlockDimZ, maxThreadsDim[2], 64)                                                          \
    X(MaxGridDimX, maxGridSize[0], INT32_MAX)                                                      \
    X(MaxGridDimY, maxGridSize[1], 65535)                                                          \
    X(MaxGridDimZ, maxGridSize[2], 65535)                                                          \
    X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, model(device).threads)             \
    X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, model(device).blocks)                \
    X(MaxRegistersPerBlock, regsPerBlock, 65536)                                                   \
    X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, 65536)                                 \
    X(MaxSharedMemoryPerBlock, sharedMemPerBlock, 48 << 10)                                        \
    X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin,                                        \
      (model(device).shared - model(device).reservedShared) << 10)                                 \
    X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, model(device).shared << 10)    \
    X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, model(device).reservedShared << 10) \
    X(TotalConstantMemory, totalConstMem, 65536)                                                   \
    X(L2CacheSize, l2CacheSize, 50 << 20)                                                          \
    X(MaxPersistingL2CacheSize, persistingL2CacheMaxSize, 0)                                       \
    X(GlobalMemoryBusWidth, memoryBusWidth, 5120)                                                  \
    X(MaxPitch, memPitch, INT32_MAX)                                                               \
    X(TextureAlignment, textureAlignment, 512)                                                     \
    X(AsyncEngineCount, asyncEngineCount, 3)                                                       \
    X(ConcurrentKernels, concurrentKernels, 1)                                                     \
    X(CooperativeLaunch, cooperativeLaunch, 1)                                                     \
    X(ClusterLaunch, clusterLaunch, 0)                                                             \
    X(UnifiedAddressing, unifiedAddressing, 1)                                                     \
    X(ManagedMemory, managedMemory, 1)                                                             \
    X(ConcurrentManagedAccess, concurrentManagedAccess, 1)                                         \
    X(PageableMemoryAccess, pageableMemoryAccess, 0)                                               \
    X(CanMapHostMemory, canMapHostMemory, 1)                                                       \
    X(HostRegisterSupported, hostRegisterSupported, 1)                                             \
    X(MemoryPoolsSupported, memoryPoolsSupported, !options().noPools)                              \
    X(StreamPrioritiesSupported, streamPrioritiesSupported, 1)                                     \
    X(EccEnabled, ECCEnabled, 1)                                                                   \
    X(Integrated, integrated, 0)                                                                   \
    X(PciBusId, pciBusID, options().gpus[device].index + 1)                                        \
    X(PciDeviceId, pciDeviceID, 0)                                                                 \
    X(PciDomainId, pciDomainID, 0)

int attribute(cudaDeviceAttr which, int device) {
    switch (which) {
#define X(name, field, value) \
    case cudaDevAttr##name: return value;
        PROPERTIES(X)
#undef X
        case cudaDevAttrClockRate: return 1980000;
        case cudaDevAttrMemoryClockRate: return 2619000;
        case cudaDevAttrComputeMode:
            return options().exclusive.empty() ? cudaComputeModeDefault : cudaComputeModeExclusiveProcess;
        case cudaDevAttrKernelExecTimeout: return 0;
        default: fatal(format("unsupported cudaDeviceAttr %d", which));
    }
}

void checkDevice(int device) { require(device >= 0 && device < options().devices, cudaErrorInvalidDevice); }

static auto& limits = *new std::map<cudaLimit, size_t>{
    {cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1 << 20}, {cudaLimitMallocHeapSize, 8 << 20}};

}  // namespace sim

using namespace sim;

cudaError_t cudaPeekAtLastError() {
    return startError() ? startError() : stickyError ? stickyError : lastError;
}

cudaError_t cudaGetLastError() {
    cudaError_t error = cudaPeekAtLastError();
    lastError = cudaSuccess;
    return error;
}

const char* cudaGetErrorName(cudaError_t error) { return simErrorName(error); }

const char* cudaGetErrorString(cudaError_t error) {
    switch (error) {
        case cudaSuccess: return "no error";
        case cudaErrorInvalidValue: return "invalid argument";
        case cudaErrorMemoryAllocation: return "out of memory";
        case cudaErrorNoDevice: return "no CUDA-capable device is detected";
        case cudaErrorInvalidDevice: return "invalid device ordinal";
        case cudaErrorInvalidConfiguration: return "invalid configuration argument";
        case cudaErrorLaunchOutOfResources: return "too many resources requested for launch";
        case cudaErrorIllegalAddress: return "an illegal memory access was encountered";
        case cudaErrorMisalignedAddress: return "misaligned address";
        case cudaErrorAssert: return "device-side assert triggered";
        default: return simErrorName(error);
    }
}

cudaError_t cudaDriverGetVersion(int* version) {
    return *version = options().oldDriver ? 12040 : CUDART_VERSION, cudaSuccess;
}
cudaError_t cudaRuntimeGetVersion(int* version) { return *version = CUDART_VERSION, cudaSuccess; }

// Device queries work even after a kernel has failed.
static cudaError_t query(int device, auto answer) {
    if (startError()) return lastError = startError();
    if (device < 0 || device >= options().devices) return lastError = cudaErrorInvalidDevice;
    return answer(), cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
    return *count = startError() ? 0 : options().devices, query(0, [] {});
}
cudaError_t cudaGetDevice(int* device) {
    return query(0, [&] { *device = currentDevice; });
}
cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    if (cudaError_t error = query(device, [] {})) return error;
    return createContext(device) ? cudaSuccess : lastError = cudaErrorDevicesUnavailable;
}
cudaError_t cudaSetDevice(int device) {
    if (cudaError_t error = cudaInitDevice(device, 0, 0)) return error;
    return currentDevice = device, cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
    return query(device, [&] { *value = attribute(which, device); });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
    return query(device, [&] {
        snprintf(id, std::max(length, 0), "0000:%02X:00.0", attribute(cudaDevAttrPciBusId, device));
    });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* p, int device) {
    return query(device, [&] {
        *p = {};
        snprintf(p->name, sizeof p->name, "NVIDIA %s (cudasim)", model(device).name);
        p->uuid.bytes[0] = options().gpus[device].index + 1, p->totalGlobalMem = options().memory;
#define X(name, field, value) p->field = value;
        PROPERTIES(X)
#undef X
    });
}

cudaError_t cudaDeviceSynchronize() API(recordWait(false), synchronise(currentDevice))

    // It does not clear a sticky error: by CUDA's documentation, only a new process does.
    cudaError_t cudaDeviceReset() API(synchronise(currentDevice), releaseAll(currentDevice),
                                      resetStreams(currentDevice), resetSymbols(currentDevice);
                                      lastError = cudaSuccess)

        cudaError_t cudaSetDeviceFlags(unsigned) API() cudaError_t cudaGetDeviceFlags(unsigned* flags)
            API(*flags = cudaDeviceMapHost) cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value)
                API(limits[limit] = value) cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit)
                    API(*value = limits[limit]) cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache)
                        API() extern "C" cudaError_t cudaProfilerStart() API() extern "C" cudaError_t
    cudaProfilerStop() API()

        cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer)
            API(checkDevice(device), checkDevice(peer), *can = device != peer)

                cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned)
                    API(checkDevice(peer), require(peer != currentDevice, cudaErrorInvalidDevice);
                        require(!peerAccess[currentDevice][peer], cudaErrorPeerAccessAlreadyEnabled);
                        peerAccess[currentDevice][peer] = true)

                        cudaError_t
    cudaDeviceDisablePeerAccess(int peer)
        API(checkDevice(peer), require(peerAccess[currentDevice][peer], cudaErrorPeerAccessNotEnabled);
            synchronise(currentDevice), peerAccess[currentDevice][peer] = false)
