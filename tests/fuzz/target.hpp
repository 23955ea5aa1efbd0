// The frame of a libFuzzer target. A parser may refuse its input with std::invalid_argument; any other
// exception, a sanitizer's report or a broken require() is a finding.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace isoforge::fuzz {

// Each target defines this.
void feed(std::string_view input);

inline void require(bool holds, const char* property) {
    if (!holds) throw std::logic_error(property);
}

// The path of a file in memory that holds `contents` until the next call.
inline std::string as_file(std::string_view contents) {
    static const int file = memfd_create("input", 0);
    require(
        ftruncate(file, 0) == 0 && pwrite(file, contents.data(), contents.size(), 0) == std::ssize(contents),
        "the input can be stored");
    return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace isoforge::fuzz
