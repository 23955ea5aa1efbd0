// Where host/ and cuda/ meet, for the programs and the Python package. All of it works in a build without
// CUDA.
#pragma once

#include "host/finder/hunt/hunter.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/finder/search/searcher.hpp"
#include "tools/engines/gpus.hpp"

namespace isoforge {

// On these GPUs, each of which first has to find a known hit. Without any, on the CPU.
search::Searchers make_searchers(search::Method method, unsigned word_bits,
                                 const std::vector<gpu::DeviceInfo>& gpus, unsigned threads);

// Likewise. A GPU first has to agree with the CPU on a small hunt.
hunt::Hunters make_hunters(const std::shared_ptr<const hunt::SamplingPlan>& plan,
                           const std::vector<gpu::DeviceInfo>& gpus, unsigned threads);

}  // namespace isoforge
