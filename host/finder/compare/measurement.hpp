#pragma once

#include "host/finder/compare/figures.hpp"

namespace isoforge::compare {

// Fills in the figures, on one core and in about that many seconds. The isogenies are over the field of that
// extension degree, which every contender must have.
void measure(std::span<Contender> contenders, unsigned extension, double seconds);

}  // namespace isoforge::compare
