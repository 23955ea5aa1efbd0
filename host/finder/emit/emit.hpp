// Writes a self-contained header of constant-time arithmetic modulo a prime.
#pragma once

#include <optional>
#include <string>

namespace isoforge::emit {

enum class Target { armv7, c, cuda };

struct HeaderRequest {
    std::string prime;  // an expression or a preset
    Target target = Target::c;
    std::optional<unsigned> word_bits{};  // by default, the widest that the target has
    std::string prefix = "fp";            // of every name in the header
};

// Throws InputError for a composite, a prime past the target's limit, or options that do not fit.
std::string write_header(const HeaderRequest& request);

}  // namespace isoforge::emit
