// Dependent chains of operations, and a fair way to time several against each other.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// Does its operation that many times, each on the result of the last.
using OperationChain = std::function<void(long)>;

// The least time of one operation of each chain, in ns. Short samples take turns, so that all the chains see
// the same machine. An empty chain gives 0.
std::vector<double> least_ns(std::span<const OperationChain> chains, double seconds_a_chain = 0.02);

enum class FieldOperation { add, mul, sqr, invert, sqrt };

OperationChain field_chain(const Integer& p, FieldOperation operation, core::FieldOptions options = {});

// As many limbs as p has.
std::vector<core::Limb> random_residue(const Integer& p, unsigned long seed);

}  // namespace isoforge
