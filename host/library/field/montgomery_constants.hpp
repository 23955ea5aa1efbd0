#pragma once

#include <vector>

#include "host/library/field/reduction_plan.hpp"
#include "host/library/integer/quotient_estimate.hpp"

namespace isoforge::core {

// What the portable and the generated Montgomery kernels both work from.
//
// An element is x * R mod p, in n limbs and below `bound`. A wide value has 2n + 1 limbs, in two's
// complement. A sum of many products, or a small multiple, leaves n + 1 limbs, which an estimated quotient
// takes below 2p.
struct MontgomeryConstants {
    explicit MontgomeryConstants(ReductionPlan reduction_plan);

    ReductionPlan plan;  // of 64-bit words
    std::size_t n;
    std::vector<Limb> bound;    // 2p where the plan is subtractionless, else p
    std::vector<Limb> negated;  // -p, in n + 1 limbs
    std::vector<Limb> bias;     // 2^32 * p, in n + 1 limbs: it makes any reduced wide value positive
    QuotientEstimate estimate;
};

}  // namespace isoforge::core
