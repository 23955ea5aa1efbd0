// Runtime API: registering device code, kernel attributes, occupancy and launches.
#include <cuda_occupancy.h>
#include <fatbinary_section.h>

#include <set>

#include "fatbin.h"
#include "runtime.h"

namespace sim {
namespace {

struct Symbol {
    Module* module;
    const char* name;
};

struct Configuration {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
};

auto& modules = *new std::set<Module*>;
auto& kernels = *new std::map<const void*, Kernel*>;  // by host function, and by handle
auto& libraryKernels = *new std::map<std::pair<Module*, std::string>, Kernel*>;
auto& symbols = *new std::map<const void*, Symbol>;
thread_local std::vector<Configuration> configurations;

Kernel* addKernel(Module* module, std::string name) {
    auto* kernel = new Kernel{module, std::move(name)};
    return kernels[kernel] = kernel;
}

Kernel& kernelOf(const void* function) {
    require(kernels.count(function), cudaErrorInvalidDeviceFunction, "not a kernel");
    return *kernels[function];
}

Module& libraryOf(cudaLibrary_t library) {
    auto* module = reinterpret_cast<Module*>(library);
    require(modules.count(module), cudaErrorInvalidResourceHandle, "not a library, or already unloaded");
    return *module;
}

Allocation& variableAllocation(Module& module, const char* name) {
    Variable* v = module.variable(name);
    require(v, cudaErrorSymbolNotFound, "the PTX has no variable " + demangle(name));
    return *findAllocation(module.address(*v, currentDevice));
}

// Registers are given out per warp, in units of 256, from four equal register files.
u32 warpsByRegisters(Kernel& k) {
    return 16384 / roundUp(32 * std::max(1, k.module->registers(k.name)), 256) * 4;
}

u32 maxThreads(Kernel& k) {
    u32 bound = k.program(currentDevice).entry.maxThreads;
    return std::min({bound ? bound : 1024, 1024u, 32 * warpsByRegisters(k)});
}

u64 maxDynamicShared(Kernel& k) {
    if (u64 limit = k.dynamicSharedLimit[currentDevice]) return limit;
    return std::max<s64>(
        0, s64(attribute(cudaDevAttrMaxSharedMemoryPerBlock)) - k.program(currentDevice).staticShared);
}

// By NVIDIA's own calculator.
u32 blocksPerSm(Kernel& k, u32 threads, u64 dynamicShared) {
    if (threads > maxThreads(k) || dynamicShared > maxDynamicShared(k)) return 0;
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, currentDevice);
    const cudaOccDeviceProp device(properties);
    const cudaOccFuncAttributes function(
        cudaFuncAttributes{.sharedSizeBytes = k.program(currentDevice).staticShared,
                           .maxThreadsPerBlock = int(maxThreads(k)),
                           .numRegs = k.module->registers(k.name),
                           .maxDynamicSharedSizeBytes = int(maxDynamicShared(k))});
    const cudaOccDeviceState state;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, int(threads),
                                                dynamicShared))
        fatal("the occupancy calculator failed");
    return result.activeBlocksPerMultiprocessor;
}

void checkLaunch(Kernel& k, const Configuration& c, bool cooperative) {
    const Function& entry = k.program(currentDevice).entry;
    const dim3 g = c.grid, b = c.block;
    const u64 threads = u64(b.x) * b.y * b.z;
    auto check = [&](bool ok, cudaError_t code, auto why) {
        if (!ok)
            throw Fault{
                code, format("invalid launch <<<(%u,%u,%u), (%u,%u,%u), %lu>>> of %.200s: %s", g.x, g.y, g.z,
                             b.x, b.y, b.z, c.shared, demangle(k.name).c_str(), std::string(why).c_str())};
    };
    check(g.x && g.y && g.z && b.x && b.y && b.z, cudaErrorInvalidConfiguration, "empty grid or block");
    check(g.x <= INT32_MAX && g.y <= 65535 && g.z <= 65535, cudaErrorInvalidConfiguration,
          "the grid is too large");
    check(b.x <= 1024 && b.y <= 1024 && b.z <= 64 && threads <= 1024, cudaErrorInvalidConfiguration,
          "the block is too large");
    check(!entry.maxThreads || threads <= entry.maxThreads, cudaErrorInvalidValue,
          "more threads than its __launch_bounds__");
    const u32* exact = entry.requiredThreads;
    check(!exact[0] || (b.x == exact[0] && b.y == exact[1] && b.z == exact[2]), cudaErrorInvalidValue,
          "not its required block size");
    check(
        threads <= maxThreads(k), cudaErrorLaunchOutOfResources,
        format("%d registers per thread allow only %u threads", k.module->registers(k.name), maxThreads(k)));
    check(c.shared <= maxDynamicShared(k), cudaErrorInvalidValue,
          format(
              "more than %lu bytes of dynamic shared memory need cudaFuncAttributeMaxDynamicSharedMemorySize",
              maxDynamicShared(k)));
    check(streamOf(c.stream).device == currentDevice, cudaErrorInvalidResourceHandle,
          "the stream belongs to another device");
    check(!cooperative || u64(g.x) * g.y * g.z <= u64(options().sms) * blocksPerSm(k, threads, c.shared),
          cudaErrorCooperativeLaunchTooLarge, "its blocks cannot all be resident at once");
}

void launch(const void* function, const Configuration& c, void** args, bool cooperative = false) {
    Kernel& k = kernelOf(function);
    checkLaunch(k, c, cooperative);
    Program& program = k.program(currentDevice);
    std::string params(program.entry.signatureBytes, 0);
    for (const Variable* v : program.entry.params) memcpy(&params[v->offset], *args++, v->size);
    u64 resident = options().sms * std::max(1u, blocksPerSm(k, c.block.x * c.block.y * c.block.z, c.shared));
    enqueue(c.stream, [=, &program] {
        Launch l{&program, c.grid, c.block, u32(c.shared), resident};
        params.copy(program.params.bytes, params.size());
        program.shared[SharedRegion::Dynamic].size = c.shared;
        if (cooperative) {
            Allocation& workspace = allocate(Allocation::Symbol, 8, program.device, "grid barrier");
            memset(workspace.bytes, 0, workspace.size);
            l.gridWorkspace = workspace.base;
        }
        recordStats(program);
        execute(l);
        if (cooperative) release(*findAllocation(l.gridWorkspace));
    });
}

void setAttribute(Kernel& k, cudaFuncAttribute which, int value, int device) {
    if (which == cudaFuncAttributePreferredSharedMemoryCarveout) return;
    if (which != cudaFuncAttributeMaxDynamicSharedMemorySize)
        fatal(format("unsupported cudaFuncAttribute %d", which));
    require(value >= 0 && value <= attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                                       int(k.program(device).staticShared),
            cudaErrorInvalidValue, format("%d bytes of dynamic shared memory do not fit in a block", value));
    k.dynamicSharedLimit[device] = value;
}

Module* loadImage(const char* image) {
    Module* module = isFatbin(image)  ? new Module(image, {image})
                     : isCubin(image) ? Module::ofCubin(image)
                                      : Module::ofPtx(image, model(currentDevice).arch);
    module->units();  // the caller may free the image
    return *modules.insert(module).first;
}

}  // namespace

Allocation& symbolAllocation(const void* symbol) {
    require(symbols.count(symbol), cudaErrorInvalidSymbol, "not a __device__ or __constant__ variable");
    return variableAllocation(*symbols[symbol].module, symbols[symbol].name);
}

void resetSymbols(int device) {
    for (Module* module : modules) module->reinitialise(device);
}

}  // namespace sim

using namespace sim;

// What nvcc's generated code calls.
extern "C" {

Module** __cudaRegisterFatBinary(const __fatBinC_Wrapper_t* wrapper) {
    std::vector<const void*> parts;
    if (wrapper->version == FATBINC_LINK_VERSION)
        for (auto* part = static_cast<void**>(wrapper->filename_or_fatbins); *part; ++part)
            parts.push_back(*part);
    else
        parts = {wrapper->data};
    return new Module*(*modules.insert(new Module(wrapper->data, parts)).first);
}

void __cudaRegisterFatBinaryEnd(Module**) {}
void __cudaUnregisterFatBinary(Module**) {}
char __cudaInitModule(Module**) { return 1; }

void __cudaRegisterFunction(Module** module, const void* host, char*, const char* name) {
    kernels[host] = addKernel(*module, name);
}

void __cudaRegisterVar(Module** module, const void* host, char*, const char* name) {
    symbols[host] = {*module, name};
}

void __cudaRegisterManagedVar(Module** module, void** host, char*, const char* name) {
    *host = variableAllocation(**module, name).bytes;
    symbols[*host] = {*module, name};
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    configurations.push_back({grid, block, shared, stream});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream) {
    if (configurations.empty()) return lastError = cudaErrorMissingConfiguration;
    const Configuration c = configurations.back();
    configurations.pop_back();
    *grid = c.grid, *block = c.block, *shared = c.shared, *stream = c.stream;
    return cudaSuccess;
}

// Each call site asks only once, so this must not fail; the host function serves as the handle.
cudaError_t __cudaGetKernel(const void** kernel, const void* host) { return *kernel = host, cudaSuccess; }

cudaError_t __cudaLaunchKernel(const void* f, dim3 grid, dim3 block, void** args, size_t shared,
                               cudaStream_t s) {
    return cudaLaunchKernel(f, grid, block, args, shared, s);
}

}  // extern "C"

cudaError_t cudaLaunchKernel(const void* f, dim3 grid, dim3 block, void** args, size_t shared, cudaStream_t s)
    API(launch(f, {grid, block, shared, s}, args))

        cudaError_t
    cudaLaunchCooperativeKernel(const void* f, dim3 grid, dim3 block, void** args, size_t shared,
                                cudaStream_t s) API(launch(f, {grid, block, shared, s}, args, true))

        cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* c, const void* f, void** args)
            API(bool cooperative = false; for (unsigned i = 0; i < c->numAttrs; ++i) switch (c->attrs[i].id) {
                case cudaLaunchAttributeCooperative: cooperative = c->attrs[i].val.cooperative; break;
                case cudaLaunchAttributeIgnore:
                case cudaLaunchAttributePriority:
                case cudaLaunchAttributeAccessPolicyWindow:
                case cudaLaunchAttributePreferredSharedMemoryCarveout:
                case cudaLaunchAttributeProgrammaticStreamSerialization: break;
                default: fatal(format("unsupported cudaLaunchAttributeID %d", c->attrs[i].id));
            } launch(f, {c->gridDim, c->blockDim, c->dynamicSmemBytes, c->stream}, args, cooperative))

                cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* f)
                    API(*kernel = cudaKernel_t(&kernelOf(f))) cudaError_t
    cudaFuncGetName(const char** name, const void* f) API(*name = kernelOf(f).name.c_str()) cudaError_t
    cudaFuncSetCacheConfig(const void* f, cudaFuncCache) API(kernelOf(f))

        cudaError_t cudaFuncSetAttribute(const void* f, cudaFuncAttribute which, int value)
            API(setAttribute(kernelOf(f), which, value, currentDevice))

                cudaError_t
    cudaKernelSetAttributeForDevice(cudaKernel_t f, cudaFuncAttribute which, int value, int device)
        API(require(device >= 0 && device < options().devices, cudaErrorInvalidDevice);
            setAttribute(kernelOf(f), which, value, device))

            cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, const void* f)
                API(Kernel& k = kernelOf(f); Program& program = k.program(currentDevice);
                    *out = {.sharedSizeBytes = program.staticShared,
                            .localSizeBytes = program.entry.localBytes,
                            .maxThreadsPerBlock = int(maxThreads(k)),
                            .numRegs = k.module->registers(k.name),
                            .ptxVersion = program.entry.unit->target,
                            .binaryVersion = model(currentDevice).arch,
                            .maxDynamicSharedSizeBytes = int(maxDynamicShared(k)),
                            .preferredShmemCarveout = -1})

                    cudaError_t
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* f, int threads,
                                                           size_t shared, unsigned)
        API(require(threads > 0, cudaErrorInvalidValue, "empty block");
            *blocks = blocksPerSm(kernelOf(f), threads, shared))

            cudaError_t
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* f, int threads, size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, f, threads, shared, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared, const void* f, int blocks, int threads)
    API(Kernel& k = kernelOf(f);
        require(blocks > 0 && threads > 0 && blocksPerSm(k, threads, 0) >= u32(blocks),
                cudaErrorInvalidValue);
        u64 each = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / blocks / 128 * 128;
        *shared = std::min(maxDynamicShared(k), each - attribute(cudaDevAttrReservedSharedMemoryPerBlock) -
                                                    k.program(currentDevice).staticShared))

        cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption*, void**,
                                        unsigned, cudaLibraryOption*, void**, unsigned)
            API(*library = cudaLibrary_t(loadImage(static_cast<const char*>(image))))

                cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption*,
                                                    void**, unsigned, cudaLibraryOption*, void**, unsigned)
                    API(FILE* file = fopen(path, "rb"); require(file, cudaErrorFileNotFound);
                        std::string image; for (int c; (c = getc(file)) != EOF;) image += char(c);
                        fclose(file); *library = cudaLibrary_t(loadImage(image.append(4, 0).c_str())))

                        cudaError_t
    cudaLibraryUnload(cudaLibrary_t library)
        API(Module* module = &libraryOf(library); modules.erase(module);
            std::erase_if(kernels, [&](auto& item) { return item.second->module == module; }))

            cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name)
                API(Module& module = libraryOf(library);
                    require(module.function(name) && module.function(name)->kernel, cudaErrorSymbolNotFound);
                    Kernel*& k = libraryKernels[{&module, name}];
                    *kernel = cudaKernel_t(k ? k : k = addKernel(&module, name)))

                    cudaError_t
    cudaLibraryGetGlobal(void** p, size_t* size, cudaLibrary_t library, const char* name)
        API(Allocation& a = variableAllocation(libraryOf(library), name);
            if (p) * p = reinterpret_cast<void*>(a.base); if (size) * size = a.size)
