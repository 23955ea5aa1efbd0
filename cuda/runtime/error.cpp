#include "cuda/runtime/error.hpp"

#include <filesystem>
#include <string>

namespace isoforge::gpu {

Error::Error(cudaError_t code, const char* expression, const char* file, int line)
    : std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(code) + " in " + expression + " (" +
                         std::filesystem::path(file).filename().string() + ":" + std::to_string(line) + ")"),
      code_(code) {}

}  // namespace isoforge::gpu
