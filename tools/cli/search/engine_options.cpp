#include "tools/cli/search/engine_options.hpp"

#include <fmt/format.h>

#include "cuda/search/searcher.hpp"
#include "host/search/cpu/searcher.hpp"

namespace isoforge::cli {

Engine make_engine(search::Method method, [[maybe_unused]] unsigned word_bits,
                   const std::vector<gpu::DeviceInfo>& gpus, unsigned threads) {
    Engine engine;
    if (gpus.empty()) {
        engine.searchers = search::cpu_searchers(method, threads);
        engine.description = fmt::format("{} CPU thread{} ({})", threads, threads == 1 ? "" : "s",
                                         search::best_cpu_kernels().name);
    }
#ifdef ISOFORGE_HAS_CUDA
    if (!gpus.empty()) engine.searchers = search::gpu_searchers(method, gpus);
    for (std::size_t i = 0; i < gpus.size(); ++i) {
        engine.searchers[i]->check_known_hit(word_bits);
        engine.description += (i == 0 ? "" : ", ") + gpus[i].name;
    }
#endif
    return engine;
}

void EngineOptions::declare(Options& options) {
    options.choice("--method", method, {{"sieve", search::Method::sieve}, {"brute", search::Method::brute}},
                   "The exact divisor sieve (the default), or a test of every number");
    declare_backend(options, backend);
    options.threads(threads);
}

Engine EngineOptions::engine(unsigned word_bits) const {
    return make_engine(method, word_bits, choose_gpus(backend), threads);
}

}  // namespace isoforge::cli
