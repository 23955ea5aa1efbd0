#include "cuda/hunt/prober.hpp"

#include <algorithm>

#include "cuda/hunt/probe_kernel.hpp"
#include "cuda/search/device_array.hpp"
#include "host/finder/hunt/cpu/prober.hpp"
#include "host/finder/hunt/sampler.hpp"

namespace isoforge::hunt {
namespace {

// The filter of smooth numbers has up to 16 MB. A device's streams share one copy, which its cache may hold.
using DeviceFilter = std::shared_ptr<const gpu::DeviceBuffer<std::uint32_t>>;

DeviceFilter upload_filter(const SamplingPlan& plan) {
    if (plan.smooth.empty()) return nullptr;
    const auto filter = std::make_shared<gpu::DeviceBuffer<std::uint32_t>>(plan.smooth.size());
    const gpu::Stream stream;
    ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(filter->data(), plan.smooth.data(),
                                        std::span(plan.smooth).size_bytes(), cudaMemcpyHostToDevice,
                                        stream.get()));
    stream.synchronize();
    return filter;
}

class GpuSampler final : public Sampler {
public:
    // The device must be current.
    GpuSampler(std::shared_ptr<const SamplingPlan> shared_plan, const gpu::DeviceInfo& device,
               DeviceFilter smooth)
        : Sampler(std::move(shared_plan)),
          device_(device.ordinal),
          block_warps_(device.tuning.hunt_block_warps != 0 ? device.tuning.hunt_block_warps
                                                           : best_probe_block_warps(plan().tables())),
          tables_(plan().tables()),
          smooth_(std::move(smooth)) {
        if (smooth_) tables_.smooth.words = smooth_->data();
        tables_.v = v_.upload(plan().v, stream_);
        tables_.t = t_.upload(plan().t, stream_);
        tables_.stages = stages_.upload(plan().stages, stream_);
    }
    ~GpuSampler() override { gpu::try_to_make_current(device_); }

private:
    std::vector<ProbeSuspect> probe(const std::vector<Fraction>& windows) override {
        gpu::make_current(device_);
        tables_.windows = windows_.upload(windows, stream_);
        while (true) {
            launch_probes(tables_, windows.size() / (tables_.stage_count + 1), block_warps_,
                          suspects_.reserve(capacity_), count_.zeroed(1, stream_), capacity_, stream_.get());
            const std::size_t count = count_.read(0, stream_);
            if (count == 0) return {};
            if (count <= capacity_) {
                const std::span<const ProbeSuspect> found = suspects_.download(0, count, stream_);
                stream_.synchronize();
                return {found.begin(), found.end()};
            }
            capacity_ = 2 * count;
        }
    }

    int device_;
    unsigned block_warps_;
    ProbeTables tables_;
    DeviceFilter smooth_;
    std::size_t capacity_ = 1024;
    gpu::Stream stream_;
    search::DeviceArray<std::uint64_t> v_, t_;
    search::DeviceArray<Stage> stages_;
    search::DeviceArray<Fraction> windows_;
    search::DeviceArray<ProbeSuspect> suspects_;
    search::DeviceArray<unsigned long long> count_;
};

}  // namespace

Hunters gpu_hunters(const std::shared_ptr<const SamplingPlan>& plan, std::span<const gpu::DeviceInfo> devices,
                    unsigned threads) {
    Hunters hunters(std::max<std::size_t>(devices.front().tuning.hunt_streams * devices.size(), threads));
    std::vector<DeviceFilter> filters;
    for (std::size_t i = 0; i < hunters.size(); ++i) {
        const gpu::DeviceInfo& device = devices[i % devices.size()];
        gpu::make_current(device.ordinal);
        if (i < devices.size()) filters.push_back(upload_filter(*plan));
        hunters[i] = std::make_unique<GpuSampler>(plan, device, filters[i % devices.size()]);
    }
    return hunters;
}

void check_against_cpu(std::span<const gpu::DeviceInfo> devices, Sampling method) {
    SamplingPlan plan({search::make_space(search::odd_primes_up_to(127), 370, 384, 32), 1, false, {}}, 1,
                      method);
    plan.v.resize(list_step);
    if (method == Sampling::fractions) plan.tops.resize(1);
    const auto small = std::make_shared<const SamplingPlan>(std::move(plan));
    const std::vector<Hit> expected = cpu_hunters(small, 1)[0]->run(0, 1);
    for (const gpu::DeviceInfo& device : devices) {
        gpu::make_current(device.ordinal);
        if (expected.empty() || GpuSampler(small, device, upload_filter(*small)).run(0, 1) != expected) {
            throw std::runtime_error(device.name + " missed a known hit, so its results cannot be trusted");
        }
    }
}

}  // namespace isoforge::hunt
