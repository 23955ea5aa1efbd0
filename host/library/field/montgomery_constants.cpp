#include "host/library/field/montgomery_constants.hpp"

namespace isoforge::core {

MontgomeryConstants::MontgomeryConstants(ReductionPlan reduction_plan)
    : plan(std::move(reduction_plan)),
      n(plan.words),
      bound(shifted_left(plan.modulus, plan.is_subtractionless() ? 1 : 0, n)),
      negated(shifted_left(plan.modulus, 0, n + 1)),
      bias(shifted_left(plan.modulus, 32, n + 1)),
      estimate(plan.modulus) {
    negate_limbs_if(negated.data(), negated.data(), n + 1, ~Mask{0});
}

}  // namespace isoforge::core
