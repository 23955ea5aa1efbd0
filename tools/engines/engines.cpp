#include "tools/engines/engines.hpp"

#include "cuda/hunt/prober.hpp"
#include "cuda/search/searcher.hpp"
#include "host/finder/hunt/cpu/prober.hpp"
#include "host/finder/search/cpu/searcher.hpp"

namespace isoforge {

search::Searchers make_searchers(search::Method method, [[maybe_unused]] unsigned word_bits,
                                 [[maybe_unused]] const std::vector<gpu::DeviceInfo>& gpus,
                                 unsigned threads) {
#ifdef ISOFORGE_HAS_CUDA
    if (!gpus.empty()) {
        search::Searchers searchers = search::gpu_searchers(method, gpus);
        for (std::size_t i = 0; i < gpus.size(); ++i) searchers[i]->check_known_hit(word_bits);
        return searchers;
    }
#endif
    return search::cpu_searchers(method, threads);
}

hunt::Hunters make_hunters(const std::shared_ptr<const hunt::SamplingPlan>& plan,
                           [[maybe_unused]] const std::vector<gpu::DeviceInfo>& gpus, unsigned threads) {
#ifdef ISOFORGE_HAS_CUDA
    if (!gpus.empty()) {
        hunt::check_against_cpu(gpus, plan->sampling);
        return hunt::gpu_hunters(plan, gpus, threads);
    }
#endif
    return hunt::cpu_hunters(plan, threads);
}

}  // namespace isoforge
