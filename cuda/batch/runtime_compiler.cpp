#include "cuda/batch/runtime_compiler.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <isoforge/error.hpp>
#include <memory>
#include <vector>

namespace isoforge::gpu {
namespace {

void* nvrtc_symbol(const char* name) {
    static void* const library =
        dlopen(("libnvrtc.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_NOW);
    void* const symbol = library != nullptr ? dlsym(library, name) : nullptr;
    if (symbol == nullptr) throw isoforge::Error(ISOFORGE_NO_RUNTIME_COMPILER);
    return symbol;
}

#define NVRTC(function) reinterpret_cast<decltype(&(function))>(nvrtc_symbol(#function))

void check(nvrtcResult result, const std::string& log = "") {
    if (result == NVRTC_SUCCESS) return;
    throw isoforge::Error(ISOFORGE_NO_RUNTIME_COMPILER, NVRTC(nvrtcGetErrorString)(result) + ("\n" + log));
}

template <class Size, class Read>
std::string read_text(nvrtcProgram program, Size size_of, Read read) {
    std::size_t size = 0;
    check(size_of(program, &size));
    std::string text(size, '\0');
    check(read(program, text.data()));
    text.pop_back();
    return text;
}

}  // namespace

CompiledKernel compile_kernel(const std::string& name) {
    std::vector<const char*> paths;
    std::vector<const char*> texts;
    for (const Source& source : embedded_sources()) {
        paths.push_back(source.path);
        texts.push_back(source.text);
    }
    nvrtcProgram program = nullptr;
    check(NVRTC(nvrtcCreateProgram)(&program, "#include \"cuda/batch/device/kernels.cuh\"", "shaped.cu",
                                    static_cast<int>(paths.size()), texts.data(), paths.data()));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                              NVRTC(nvrtcDestroyProgram));
    check(NVRTC(nvrtcAddNameExpression)(program, name.c_str()));

    // The driver turns this PTX into code for whichever GPU it has.
    constexpr std::array options{"--std=c++20", "--gpu-architecture=compute_75"};
    const nvrtcResult result = NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());
    check(result, read_text(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog)));

    const char* symbol = nullptr;
    check(NVRTC(nvrtcGetLoweredName)(program, name.c_str(), &symbol));
    return {read_text(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX)), symbol};
}

}  // namespace isoforge::gpu
