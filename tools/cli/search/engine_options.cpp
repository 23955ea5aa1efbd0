#include "tools/cli/search/engine_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/search/searcher.hpp"
#include "host/search/cpu/searcher.hpp"

namespace isoforge::cli {

std::string describe_backend(const std::vector<gpu::DeviceInfo>& gpus, unsigned threads) {
    if (gpus.empty())
        return fmt::format("{} CPU thread{} ({})", threads, threads == 1 ? "" : "s",
                           search::best_cpu_kernels().name);
    std::vector<std::string> names(gpus.size());
    std::ranges::transform(gpus, names.begin(), &gpu::DeviceInfo::name);
    return fmt::format("{}", fmt::join(names, ", "));
}

Engine make_engine(search::Method method, unsigned word_bits, const std::vector<gpu::DeviceInfo>& gpus,
                   unsigned threads) {
    Engine engine{{}, describe_backend(gpus, threads)};
    if (gpus.empty()) engine.searchers = search::cpu_searchers(method, threads);
#ifdef ISOFORGE_HAS_CUDA
    if (!gpus.empty()) engine.searchers = search::gpu_searchers(method, gpus);
#endif
    for (std::size_t i = 0; i < gpus.size(); ++i) engine.searchers[i]->check_known_hit(word_bits);
    return engine;
}

void declare_method(Options& options, search::Method& method) {
    options.choice("--method", method, {{"sieve", search::Method::sieve}, {"brute", search::Method::brute}},
                   "The exact divisor sieve (the default), or a test of every number");
}

}  // namespace isoforge::cli
