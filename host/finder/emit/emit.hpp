// Writes a self-contained header of constant-time arithmetic modulo a prime.
#pragma once

#include <optional>
#include <string>

#include "host/toolkit/number/integer.hpp"

namespace isoforge::emit {

enum class Target { armv7, c, cuda, x86_64 };

struct HeaderRequest {
    std::string prime;  // an expression or a preset
    Target target = Target::c;
    std::optional<unsigned> word_bits{};  // by default, the widest that the target has
    std::string prefix = "fp";            // of every name in the header
};

// Throws InputError for a composite, a prime past the target's limit, or options that do not fit.
std::string write_header(const HeaderRequest& request);

struct EmittedFiles {
    std::string header, assembly;
};

// The same for x86-64, with the kernels in a file of their own.
EmittedFiles write_header_and_assembly(const HeaderRequest& request);

// In fp_mul for an odd p: of the ARMv7 kernels, or as ptxas should compile the CUDA for sm_90. Nothing for
// another target, or past its limit.
std::optional<std::size_t> instructions_in_product(const Integer& p, Target target);

}  // namespace isoforge::emit
