#include "host/finder/hunt/cpu/prober.hpp"

#include "host/finder/hunt/cpu/entry.hpp"
#include "host/finder/hunt/sampler.hpp"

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

void SuspectList::add(ProbeSuspect suspect) const { suspects.push_back(suspect); }

std::vector<CpuProbe> cpu_probes() {
    std::vector<CpuProbe> probes{probe_portable};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
        probes.push_back(probe_avx2);
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
            probes.push_back(probe_avx512);
    }
#endif
    return probes;
}

Hunters cpu_hunters(const std::shared_ptr<const SamplingPlan>& plan, unsigned threads, CpuProbe probe) {
    Hunters hunters(threads);
    for (auto& hunter : hunters) hunter = std::make_unique<CpuSampler>(plan, probe);
    return hunters;
}

}  // namespace isoforge::hunt
