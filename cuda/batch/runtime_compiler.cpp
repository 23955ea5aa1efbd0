#include "cuda/batch/runtime_compiler.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <filesystem>
#include <isoforge/error.hpp>
#include <memory>
#include <vector>

#include "cuda/batch/kernel_cache.hpp"

namespace isoforge::gpu {
namespace {

// The file that holds this address.
std::filesystem::path object_of(const void* address) {
    Dl_info object{};
    dladdr(address, &object);
    std::error_code ignored;
    // A program that was found on PATH has only its name here.
    const bool has_folder =
        object.dli_fname != nullptr && std::filesystem::path(object.dli_fname).has_parent_path();
    return std::filesystem::canonical(has_folder ? object.dli_fname : "/proc/self/exe", ignored);
}

void* load_nvrtc() {
    const std::string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
    const std::filesystem::path beside = object_of(reinterpret_cast<const void*>(&load_nvrtc)).parent_path();
    void* library = dlopen((beside / name).c_str(), RTLD_NOW);
    if (library == nullptr) library = dlopen(name.c_str(), RTLD_NOW);
    if (library == nullptr) return nullptr;

    // NVRTC asks the loader for its builtins by name, which finds them only if they are on its path, or
    // loaded.
    const auto version = reinterpret_cast<decltype(&nvrtcVersion)>(dlsym(library, "nvrtcVersion"));
    int major = 0;
    int minor = 0;
    if (version == nullptr || version(&major, &minor) != NVRTC_SUCCESS) return nullptr;
    const std::string builtins =
        "libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor);
    Dl_info found{};
    dladdr(reinterpret_cast<const void*>(version), &found);
    dlopen(std::filesystem::path(found.dli_fname).replace_filename(builtins).c_str(), RTLD_NOW);
    return library;
}

void* nvrtc_library() {
    static void* const library = load_nvrtc();
    return library;
}

void* nvrtc_symbol(const char* name) {
    void* const symbol = nvrtc_library() != nullptr ? dlsym(nvrtc_library(), name) : nullptr;
    if (symbol == nullptr) throw isoforge::Error(ISOFORGE_NO_RUNTIME_COMPILER);
    return symbol;
}

#define NVRTC(function) reinterpret_cast<decltype(&(function))>(nvrtc_symbol(#function))

void check(nvrtcResult result, const char* log = "") {
    if (result == NVRTC_SUCCESS) return;
    throw isoforge::Error(ISOFORGE_NO_RUNTIME_COMPILER,
                          std::string(NVRTC(nvrtcGetErrorString)(result)) + "\n" + log);
}

template <class Size, class Read>
std::string read_output(nvrtcProgram program, Size size_of, Read read) {
    std::size_t size = 0;
    check(size_of(program, &size));
    std::string text(size, '\0');
    check(read(program, text.data()));
    return text;
}

bool has_machine_code_for(int capability) {
    int count = 0;
    check(NVRTC(nvrtcGetNumSupportedArchs)(&count));
    std::vector<int> known(count);
    check(NVRTC(nvrtcGetSupportedArchs)(known.data()));
    return std::ranges::find(known, capability) != known.end();
}

CompiledKernel run_compiler(const std::string& name, const std::string& text, const DeviceInfo& device) {
    std::vector<const char*> paths;
    std::vector<const char*> texts;
    for (const Source& source : embedded_sources()) {
        paths.push_back(source.path);
        texts.push_back(source.text);
    }
    nvrtcProgram program = nullptr;
    check(NVRTC(nvrtcCreateProgram)(&program, text.c_str(), "kernel.cu", static_cast<int>(paths.size()),
                                    texts.data(), paths.data()));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                              NVRTC(nvrtcDestroyProgram));
    check(NVRTC(nvrtcAddNameExpression)(program, name.c_str()));

    // A driver takes machine code from any toolkit of its major version, but PTX only from one as old as
    // itself.
    const bool is_known = has_machine_code_for(device.capability);
    const std::string target =
        "--gpu-architecture=" + (is_known ? "sm_" + std::to_string(device.capability) : "compute_75");
    std::vector options{"--std=c++20", target.c_str()};
    if (device.simulated()) options.push_back("-lineinfo");  // which leaves the PTX in the machine code
    const nvrtcResult result =
        NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data());
    check(result, read_output(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog)).c_str());

    const char* symbol = nullptr;
    check(NVRTC(nvrtcGetLoweredName)(program, name.c_str(), &symbol));
    return {is_known ? read_output(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN))
                     : read_output(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX)),
            symbol};
}

std::string cache_key(const KernelSource& source, const DeviceInfo& device) {
    std::string key = "NVRTC " + runtime_compiler_version() + " for " + std::to_string(device.capability) +
                      (device.simulated() ? ", simulated\n" : "\n") + source.name + "\n" + source.text;
    for (const Source& header : embedded_sources()) key += header.text;
    return key;
}

}  // namespace

std::string runtime_compiler_version() {
    if (nvrtc_library() == nullptr) return "";
    int major = 0;
    int minor = 0;
    check(NVRTC(nvrtcVersion)(&major, &minor));
    return std::to_string(major) + "." + std::to_string(minor);
}

CompiledKernel compile_kernel(const KernelSource& source, const DeviceInfo& device) {
    if (source.text.empty())
        return run_compiler(source.name, "#include \"cuda/batch/device/kernels.cuh\"", device);
    const std::string key = cache_key(source, device);
    if (std::optional<CompiledKernel> cached = read_cached_kernel(key)) return std::move(*cached);
    CompiledKernel compiled = run_compiler(source.name, source.text, device);
    write_cached_kernel(key, compiled);
    return compiled;
}

bool is_cached(const KernelSource& source, const DeviceInfo& device) {
    return read_cached_kernel(cache_key(source, device)).has_value();
}

}  // namespace isoforge::gpu
