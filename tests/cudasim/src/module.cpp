#include "module.h"

#include "machine.h"

namespace sim {

Module::Module(std::string ptx, const char* elf, bool isPtx) {
    cubinRegisters(elf, registerCounts);
    loaded.push_back(std::make_unique<Unit>(std::move(ptx)));
    targets = {{int(loaded[0]->target), isPtx}};
}

Module* Module::ofPtx(std::string ptx, int arch) {
    if (options().oldJit) throw Fault{cudaErrorUnsupportedPtxVersion};
    const std::string elf = assemble(ptx, arch);
    return new Module(std::move(ptx), elf.data(), true);
}

Module* Module::ofCubin(const char* elf) {
    std::string ptx = cubinPtx(elf);
    if (ptx.empty())
        fatal("this cubin has no PTX to run: compile it with -lineinfo, or load PTX (nvrtcGetPTX)");
    return new Module(std::move(ptx), elf, false);
}

// Machine code runs on the later GPUs of its own major version, and PTX on any later GPU.
void Module::requireRunnable(int device) {
    units();
    const int arch = model(device).arch;
    cudaError_t error = cudaErrorNoKernelImageForDevice;
    for (const Target target : targets) {
        if (target.arch > arch) continue;
        if (target.isPtx ? !options().oldJit : target.arch / 10 == arch / 10) return;
        if (target.isPtx) error = cudaErrorUnsupportedPtxVersion;
    }
    throw Fault{error};
}

const std::vector<std::unique_ptr<Unit>>& Module::units() {
    if (!loaded.empty()) return loaded;
    for (const void* part : parts)
        if (std::string ptx = fatbinPtx(part); !ptx.empty())
            loaded.push_back(std::make_unique<Unit>(std::move(ptx)));
    if (loaded.empty())
        fatal(
            "the program has no PTX. Build it with `nvcc -arch=sm_90`, or with "
            "`cmake -DCMAKE_CUDA_ARCHITECTURES=90` (not 90-real), and without -dlto.");
    fatbinRegisters(image, registerCounts);
    fatbinTargets(image, targets);
    for (const void* part : parts) fatbinTargets(part, targets);
    return loaded;
}

Function* Module::function(Text name, Unit* from) {
    if (from && from->functions.count(name)) return &from->functions[name];
    for (auto& unit : units())
        if (auto f = unit->functions.find(name); f != unit->functions.end() && (!from || f->second.visible))
            return &f->second;
    return nullptr;
}

Variable* Module::variable(Text name, Unit* from) {
    Variable* own = from && from->variables.count(name) ? from->variables[name] : nullptr;
    if (from && (!own || !(own->external || own->visible))) return own;
    for (auto& unit : units())
        if (auto v = unit->variables.find(name); v != unit->variables.end())
            if (!v->second->external && (!from || v->second->visible)) return v->second;
    return own;
}

u64 Module::address(Variable& v, int device) {
    if (v.managed) device = 0;
    if (!v.address[device]) {
        if (v.external) fatal("undefined device variable " + demangle(v.name));
        auto kind = v.managed                 ? Allocation::Managed
                    : v.space == Space::Const ? Allocation::ReadOnly
                                              : Allocation::Symbol;
        v.address[device] = allocate(kind, v.size, device, "variable " + demangle(v.name)).base;
        initialise(v, device);
    }
    return v.address[device];
}

void Module::initialise(Variable& v, int device) {
    char* out = findAllocation(v.address[device])->bytes;
    memset(out, 0, v.size);
    for (auto& [arg, byte] : v.initial) {
        u64 bits = arg.value;
        if (arg.kind != Arg::Name)
            bits = arg.bits(v.type);
        else if (Variable* target = variable(arg.name, v.unit))
            bits += address(*target, device);
        else
            bits = u64(function(arg.name, v.unit));  // null for built-ins such as __cxa_pure_virtual
        if (byte > 0) bits >>= 8 * byte;
        memcpy(out, &bits, std::min(v.type.bits / 8, 8));
        out += v.type.bits / 8;
    }
}

void Module::reinitialise(int device) {
    for (auto& unit : loaded)
        for (Variable& v : unit->storage)
            if (v.address[device]) initialise(v, device);
}

int Module::registers(const std::string& kernel) {
    units();
    return registerCounts.count(kernel) ? registerCounts[kernel] : 32;
}

Program& Kernel::program(int device) {
    if (!programs[device]) {
        module->requireRunnable(device);
        Function* entry = module->function(name);
        if (!entry) fatal("the program has no PTX for kernel " + demangle(name));
        programs[device] = new Program(*module, *entry, device);
    }
    return *programs[device];
}

}  // namespace sim
