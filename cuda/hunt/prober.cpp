#include "cuda/hunt/prober.hpp"

#include <algorithm>

#include "cuda/hunt/probe_kernel.hpp"
#include "cuda/search/device_array.hpp"
#include "host/finder/hunt/cpu/prober.hpp"
#include "host/finder/hunt/sampler.hpp"

namespace isoforge::hunt {
namespace {

class GpuSampler final : public Sampler {
public:
    // The device must be current.
    GpuSampler(std::shared_ptr<const Plan> shared_plan, int device)
        : Sampler(std::move(shared_plan)), device_(device), tables_(plan().tables()) {
        tables_.v = v_.upload(plan().v, stream_);
        tables_.t = t_.upload(plan().t, stream_);
        tables_.stages = stages_.upload(plan().stages, stream_);
    }

private:
    std::vector<Suspect> probe(const std::vector<Fraction>& windows) override {
        const gpu::DeviceScope scope(device_);
        tables_.windows = windows_.upload(windows, stream_);
        while (true) {
            launch_probes(tables_, windows.size() / (tables_.stage_count + 1), suspects_.reserve(capacity_),
                          count_.upload({0}, stream_), capacity_, stream_.get());
            const std::size_t count = search::download(count_.data(), 1, stream_).front();
            if (count <= capacity_) return search::download(suspects_.data(), count, stream_);
            capacity_ = 2 * count;
        }
    }

    int device_;
    Tables tables_;
    std::size_t capacity_ = 1024;
    gpu::Stream stream_;
    search::DeviceArray<std::uint64_t> v_, t_;
    search::DeviceArray<Stage> stages_;
    search::DeviceArray<Fraction> windows_;
    search::DeviceArray<Suspect> suspects_;
    search::DeviceArray<unsigned long long> count_;
};

}  // namespace

Hunters gpu_hunters(const std::shared_ptr<const Plan>& plan, std::span<const gpu::DeviceInfo> devices,
                    unsigned threads) {
    Hunters hunters(std::max<std::size_t>(2 * devices.size(), threads));
    for (std::size_t i = 0; i < hunters.size(); ++i) {
        const int device = devices[i % devices.size()].ordinal;
        const gpu::DeviceScope scope(device);
        hunters[i] = std::make_unique<GpuSampler>(plan, device);
    }
    return hunters;
}

void check_against_cpu(std::span<const gpu::DeviceInfo> devices) {
    Plan plan({search::make_space(search::odd_primes_up_to(127), 370, 384, 32), 1, false, {}}, 1);
    plan.v.resize(list_step);
    const auto small = std::make_shared<const Plan>(std::move(plan));
    const std::vector<Hit> expected = cpu_hunters(small, 1)[0]->run(0, 1);
    for (const gpu::DeviceInfo& device : devices) {
        const gpu::DeviceScope scope(device.ordinal);
        if (expected.empty() || GpuSampler(small, device.ordinal).run(0, 1) != expected) {
            throw std::runtime_error(device.name + " missed a known hit, so its results cannot be trusted");
        }
    }
}

}  // namespace isoforge::hunt
