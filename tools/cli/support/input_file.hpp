#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {

using InputFile = std::shared_ptr<std::FILE>;

// Standard input for an empty path or "-". Throws InputError.
inline InputFile open_input(const std::string& path) {
    if (path.empty() || path == "-") return {stdin, [](std::FILE*) {}};
    std::FILE* const file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) throw InputError("cannot open {}: {}", excerpt(path), std::strerror(errno));
    return {file, [](std::FILE* opened) { std::fclose(opened); }};
}

}  // namespace isoforge::cli
