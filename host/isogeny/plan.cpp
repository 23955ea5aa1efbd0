#include "host/isogeny/plan.hpp"

#include <isoforge/error.hpp>

#include "host/curve/curve.hpp"

namespace isoforge::core {

IsogenyPlan plan_isogeny(const Field& /*f*/, std::uint32_t degree, const IsogenyOptions& options) {
    if (degree > ISOFORGE_MAX_VELU_DEGREE) throw Error(ISOFORGE_DEGREE_TOO_LARGE);
    if (degree == 2 || !is_small_prime(degree)) throw Error(ISOFORGE_INVALID_DEGREE);
    if (options.method == ISOFORGE_METHOD_SQRT_VELU) throw Error(ISOFORGE_INVALID_OPTION);
    return {degree, options.method == ISOFORGE_METHOD_AUTO ? 1 : std::clamp(options.threads, 1U, degree / 2)};
}

}  // namespace isoforge::core
