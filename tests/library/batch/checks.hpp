// What every back end must do. lanes.cpp and cuda.cpp run these on theirs.
#pragma once

#include <filesystem>

#include "tests/library/batch/reference.hpp"

namespace isoforge::test {

struct Target {
    Device device = {};
    BatchOptions options = {};

    Batch open(const Reference& reference) const { return Batch(reference.field(), device, options); }
};

// Sums, products and squares, alone and in a chain.
void check_arithmetic(const Target& target, const Reference& reference, std::size_t elements);
// Each operation on resident vectors, with every way to alias them, and streamed from the host.
void check_operations(const Target& target, const Reference& reference, std::size_t elements);
void check_exponents(const Target& target);
void check_a_million(const Target& target);
// The field jobs of a file of known answers. Returns how many there were.
std::size_t check_known_answers(const Target& target, const std::filesystem::path& file);
void check_refusals(const Target& target);

// The status of the Error that `call` throws, or ISOFORGE_OK.
template <class Call>
isoforge_status status_of(const Call& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.status();
    }
    return ISOFORGE_OK;
}

}  // namespace isoforge::test
