#include "host/finder/hunt/cpu/prober.hpp"

#include "host/finder/hunt/sampler.hpp"
#include "host/finder/search/cpu/searcher.hpp"

namespace isoforge::hunt {
namespace {

class CpuSampler final : public Sampler {
public:
    CpuSampler(std::shared_ptr<const SamplingPlan> plan, CpuProbe kernel)
        : Sampler(std::move(plan)), kernel_(kernel) {}

private:
    std::vector<ProbeSuspect> probe(const std::vector<Fraction>& windows) override {
        ProbeTables tables = plan().tables();
        tables.windows = windows.data();
        std::vector<ProbeSuspect> suspects;
        for (unsigned window = 0; window < windows.size() / (tables.stage_count + 1) && !is_stopped();
             ++window)
            kernel_(tables, window, suspects);
        return suspects;
    }

    CpuProbe kernel_;
};

}  // namespace

CpuProbe best_cpu_probe() {
#ifdef __x86_64__
    if (&search::best_cpu_kernels() == &search::avx2_kernels) return probe_avx2;
#endif
    return probe_portable;
}

Hunters cpu_hunters(const std::shared_ptr<const SamplingPlan>& plan, unsigned threads, CpuProbe probe) {
    Hunters hunters(threads);
    for (auto& hunter : hunters) hunter = std::make_unique<CpuSampler>(plan, probe);
    return hunters;
}

}  // namespace isoforge::hunt
