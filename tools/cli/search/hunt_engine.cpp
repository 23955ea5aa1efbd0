#include "tools/cli/search/hunt_engine.hpp"

#include <stdexcept>

#include "cuda/hunt/prober.hpp"
#include "host/hunt/cpu/prober.hpp"
#include "host/hunt/unit_word.hpp"
#include "tools/cli/search/engine_options.hpp"

namespace isoforge::cli {
namespace {

hunt::Hunters device_hunters([[maybe_unused]] const std::shared_ptr<const hunt::Plan>& plan,
                             [[maybe_unused]] const std::vector<gpu::DeviceInfo>& gpus,
                             [[maybe_unused]] unsigned threads) {
#ifdef ISOFORGE_HAS_CUDA
    hunt::check_against_cpu(gpus);
    return hunt::gpu_hunters(plan, gpus, threads);
#else
    return {};
#endif
}

}  // namespace

HuntEngine make_hunt_engine(const hunt::Goal& goal, std::uint64_t seed,
                            const std::vector<gpu::DeviceInfo>& gpus, unsigned threads) {
    if (goal.unit_word) return {hunt::unit_word_hunters(goal, seed, threads), describe_backend({}, threads)};
    const auto plan = std::make_shared<const hunt::Plan>(goal, seed);
    return {gpus.empty() ? hunt::cpu_hunters(plan, threads) : device_hunters(plan, gpus, threads),
            describe_backend(gpus, threads), plan->families_a_word};
}

}  // namespace isoforge::cli
