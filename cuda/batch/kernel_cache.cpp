#include "cuda/batch/kernel_cache.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace isoforge::gpu {
namespace {

std::string digest(std::string_view text) { return std::to_string(std::hash<std::string_view>()(text)); }

// Empty where there is no cache, as with an empty $ISOFORGE_CACHE.
std::filesystem::path cache_file(const std::string& key) {
    std::filesystem::path folder;
    if (const char* own = secure_getenv("ISOFORGE_CACHE")) {
        folder = own;
    } else if (const char* shared = secure_getenv("XDG_CACHE_HOME"); shared != nullptr && *shared == '/') {
        folder = std::filesystem::path(shared) / "isoforge";
    } else if (const char* home = secure_getenv("HOME")) {
        folder = std::filesystem::path(home) / ".cache/isoforge";
    }
    return folder.empty() ? folder : folder / (digest(key) + ".kernel");
}

}  // namespace

// A file is a line with the digest of the rest, the key, a line with the symbol, and the image.
std::optional<CompiledKernel> read_cached_kernel(const std::string& key) {
    std::ifstream file(cache_file(key), std::ios::binary);
    std::string checksum;
    std::ostringstream rest;
    if (!std::getline(file, checksum) || !(rest << file.rdbuf())) return std::nullopt;
    const std::string_view text = rest.view();
    if (checksum != digest(text) || !text.starts_with(key)) return std::nullopt;
    const std::size_t image = text.find('\n', key.size()) + 1;
    return CompiledKernel{std::string(text.substr(image)),
                          std::string(text.substr(key.size(), image - 1 - key.size()))};
}

// By renaming, so that processes may share the cache.
void write_cached_kernel(const std::string& key, const CompiledKernel& kernel) {
    const std::filesystem::path path = cache_file(key);
    if (path.empty()) return;
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    const std::string draft = path.string() + "." + std::to_string(std::random_device()());
    const std::string text = key + kernel.symbol + '\n' + kernel.image;
    std::ofstream(draft, std::ios::binary) << digest(text) << '\n' << text;
    std::filesystem::rename(draft, path, ignored);
}

}  // namespace isoforge::gpu
