// Where results go: files that are replaced whole or not at all, and standard output.
#pragma once

#include <string>
#include <string_view>

namespace isoforge::cli {

// Shows, before a long computation, that its result can be saved. It changes nothing. Throws InputError.
void check_writable(const std::string& path);

// Renames a finished copy over the file, or over the one that a link names, so a write that is cut short
// leaves the old one. Pipes and devices are written in place, as is a file whose directory allows no more.
void write_output(const std::string& path, std::string_view text);

// Throws if anything printed so far could not be written.
void flush_results();

}  // namespace isoforge::cli
