#pragma once

#include <string>
#include <vector>

#include "host/finder/moduli/proof.hpp"

namespace isoforge::cli {

void write_certificate(const std::string& path, const moduli::Certificate& certificate);

// All those in a file, or in standard input. Throws InputError if there is none, or one is malformed.
// Keys that have no effect get one warning.
std::vector<moduli::Certificate> read_certificates(const std::string& path);

}  // namespace isoforge::cli
