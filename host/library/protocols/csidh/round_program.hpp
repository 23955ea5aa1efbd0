// The programs of CSIDH in bulk. All the rounds of one prime have the same code, and so share a GPU's kernel.
#pragma once

#include <memory>

#include "host/library/builder/handle.hpp"
#include "host/library/protocols/csidh/parameters.hpp"
#include "host/library/protocols/csidh/strategy.hpp"

namespace isoforge::csidh {

using OwnedProgram = std::unique_ptr<core::ProgramHandle>;

// One round of the walk with two points, which tries a step for each of the primes numbered steps[run.first]
// and on. Its inputs are A, two random elements, and two scalars with a bit for each of the parameters'
// primes: whether the step is real, and whether it is on the twist. Its outputs are the new A, and the bits
// of the steps that found a kernel.
OwnedProgram round_program(const Parameters& parameters, std::span<const std::size_t> steps,
                           const RoundStrategy& strategy, RoundStrategy::Run run);

// From A and a random x to a bit for each of the parameters' factors, and one more. A factor's bit says that
// its prime divides the order of x, which divides p + 1. The last says that A^2 - 4 is not a square. It looks
// at the factors from `first` on, which are odd.
OwnedProgram order_program(const Parameters& parameters, std::size_t first);

}  // namespace isoforge::csidh
