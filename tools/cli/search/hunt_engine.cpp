#include "tools/cli/search/hunt_engine.hpp"

#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/unit_word.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/engines/engines.hpp"

namespace isoforge::cli {

HuntEngine make_hunt_engine(const hunt::Goal& goal, std::uint64_t seed, hunt::Sampling sampling,
                            const std::vector<gpu::DeviceInfo>& gpus, unsigned threads) {
    if (goal.unit_word) return {hunt::unit_word_hunters(goal, seed, threads), describe_backend({}, threads)};
    const auto plan = std::make_shared<const hunt::SamplingPlan>(goal, seed, sampling);
    return {make_hunters(plan, gpus, threads), describe_backend(gpus, threads), plan->families_a_word};
}

}  // namespace isoforge::cli
