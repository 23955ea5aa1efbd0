#pragma once

#include <string>

#include "host/finder/search/searcher.hpp"
#include "tools/cli/support/backend.hpp"

namespace isoforge::cli {

// "2 CPU threads (AVX2)", or the names of the GPUs if there are any.
std::string describe_backend(const std::vector<gpu::DeviceInfo>& gpus, unsigned threads);

struct SearchEngine {
    search::Searchers searchers;
    std::string description;
};

// Each GPU has to find a known hit first. Without GPUs, it takes the CPU.
SearchEngine make_engine(search::Method method, unsigned word_bits, const std::vector<gpu::DeviceInfo>& gpus,
                         unsigned threads);

// --method.
void declare_method(Options& options, search::Method& method);

}  // namespace isoforge::cli
