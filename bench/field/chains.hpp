// Dependent chains of field operations, and a fair way to time several against each other.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge::bench {

// Does its operation that many times, each on the result of the last.
using OperationChain = std::function<void(long)>;

// The least time of one operation of each chain, in ns. Short samples take turns, so that all the chains see
// the same machine. An empty chain gives 0.
std::vector<double> least_ns(std::span<const OperationChain> chains);

enum class FieldOperation { add, mul, sqr, invert, sqrt };

OperationChain field_chain(const Integer& p, FieldOperation operation, core::FieldOptions options = {});

// Products through isoforge_mul() of the shared library. Throws if that is not installed beside the program.
OperationChain shared_library_chain(const Integer& p);

// Montgomery products from mpn_mul_n and mpn_addmul_1, which is how GMP's own powers work at these sizes.
OperationChain gmp_chain(const Integer& p);

// mpn_mul_n alone at the length of p: the unit in which the peers' times are recorded.
OperationChain yardstick_chain(const Integer& p);

}  // namespace isoforge::bench
