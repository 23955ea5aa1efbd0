#include "tools/cli/search/engine_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/finder/search/cpu/searcher.hpp"
#include "tools/engines/engines.hpp"

namespace isoforge::cli {

std::string describe_backend(const std::vector<gpu::DeviceInfo>& gpus, unsigned threads) {
    if (gpus.empty())
        return fmt::format("{} CPU thread{} ({})", threads, threads == 1 ? "" : "s",
                           search::best_cpu_kernels().name);
    std::vector<std::string> names(gpus.size());
    std::ranges::transform(gpus, names.begin(), &gpu::DeviceInfo::name);
    return fmt::format("{}", fmt::join(names, ", "));
}

SearchEngine make_engine(search::Method method, unsigned word_bits, const std::vector<gpu::DeviceInfo>& gpus,
                         unsigned threads) {
    return {make_searchers(method, word_bits, gpus, threads), describe_backend(gpus, threads)};
}

void declare_method(Options& options, search::Method& method) {
    options.choice("--method", method, {{"sieve", search::Method::sieve}, {"brute", search::Method::brute}},
                   "The exact divisor sieve (the default), or a test of every number");
}

}  // namespace isoforge::cli
