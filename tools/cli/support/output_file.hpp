#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string>
#include <system_error>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {

// Shows, before a long computation, that its result can be saved. It keeps what the file holds.
inline void check_writable(const std::string& path) {
    if (!std::ofstream(path, std::ios::app))
        throw InputError("cannot write {}: {}", excerpt(path), std::strerror(errno));
}

inline void write_output(const std::string& path, const std::string& text) {
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + excerpt(path));
}

// Throws if anything printed so far could not be written.
inline void flush_results() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write the results");
}

}  // namespace isoforge::cli
