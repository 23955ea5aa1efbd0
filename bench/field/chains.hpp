// The dependent chains against which those of a field are timed.
#pragma once

#include "host/toolkit/timing/operation_chain.hpp"

namespace isoforge::bench {

// Products through isoforge_mul() of the shared library. Throws if that is not installed beside the program.
OperationChain shared_library_chain(const Integer& p);

// Montgomery products from mpn_mul_n and mpn_addmul_1, which is how GMP's own powers work at these sizes.
OperationChain gmp_chain(const Integer& p);

// mpn_mul_n alone at the length of p: the unit in which the peers' times are recorded.
OperationChain yardstick_chain(const Integer& p);

}  // namespace isoforge::bench
