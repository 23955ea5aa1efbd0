// Runs NVRTC output through the library API. An argument chooses a planted bug.
#include <nvrtc.h>

#include <string>

#include "check.h"

int main(int argc, char** argv) {
    std::string bug = argc > 1 ? argv[1] : "";
    std::string source = R"(
    __constant__ unsigned factor;
    extern "C" __global__ void scale(unsigned* p) { p[threadIdx.x] = __umulhi(p[threadIdx.x], factor); }
    extern "C" __global__ void hungry(volatile int* p) {
      int a[128];
      #pragma unroll
      for (int i = 0; i < 128; ++i) a[i] = p[i];
      #pragma unroll
      for (int i = 0; i < 128; ++i) p[i] = a[127 - i];
    })";
    if (bug == "bad-asm")
        source += R"(__global__ void bad(long long* p) { asm("add.cc.u32 %0, %0, 1;" : "+l"(*p)); })";
    const char* option = bug == "newer-target" ? "-arch=compute_120" : "-arch=compute_90";
    nvrtcProgram program;
    size_t size;
    CHECK(!nvrtcCreateProgram(&program, source.c_str(), "scale.cu", 0, nullptr, nullptr));
    CHECK(!nvrtcCompileProgram(program, 1, &option));
    CHECK(!nvrtcGetPTXSize(program, &size));
    std::string ptx(size, 0);
    CHECK(!nvrtcGetPTX(program, ptx.data()));

    cudaLibrary_t library;
    cudaKernel_t kernel;
    void* symbol;
    u32 factor = 0xDEADBEEF;
    CUDA(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    CUDA(cudaLibraryGetKernel(&kernel, library, bug == "registers" ? "hungry" : "scale"));
    CUDA(cudaLibraryGetGlobal(&symbol, nullptr, library, "factor"));
    CUDA(cudaMemcpy(symbol, &factor, 4, cudaMemcpyHostToDevice));
    auto v = randomVector<u32>(50);
    Buffer d(v);
    void* args[] = {&d.p};
    CUDA(cudaLaunchKernel(kernel, 1, bug == "registers" ? 1024 : 50, args, 0, nullptr));
    for (u32& x : v) x = u64(x) * factor >> 32;
    CHECK(d.host() == v);
    CUDA(cudaLibraryUnload(library));
}
