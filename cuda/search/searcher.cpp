#include "cuda/search/searcher.hpp"

#include <algorithm>

#include "cuda/search/kernels.hpp"

namespace isoforge::search {
namespace {

class GpuSearcher final : public Searcher {
public:
    // The device must be current.
    GpuSearcher(Method method, const gpu::DeviceInfo& device, std::size_t suspect_capacity)
        : Searcher(method), device_(device), capacity_(suspect_capacity) {}

    double expected_rate(const Space& space) const override {
        return 1e11 * device_.multiprocessors / relative_cost(space);
    }

private:
    Capacity capacity(const Space& space) const override {
        // Up to 7 KB of stack a warp, shared memory leaves room for 24 warps on a multiprocessor.
        const std::size_t slot_bytes = (space.max_bits / 32 + 2) * warp_lanes * sizeof(std::uint32_t);
        const auto slots = static_cast<unsigned>(std::clamp<std::size_t>(7 * 1024 / slot_bytes, 2, 6));
        static_assert(2 * (Space::most_bits / 32 + 2) * warp_lanes * sizeof(std::uint32_t) <=
                      most_stack_bytes);
        const std::size_t numbers = (std::size_t{1} << 25) / std::max(space.max_bits, 512U);
        return {.heads = numbers,
                .seeds = numbers,
                .nodes = 4096,
                .slots = slots,
                .anchors_per_seed = 64,
                .costs = {.anchor = 9, .survivor = 200}};
    }

    void run(const Sweep& sweep, unsigned word_bits, const StopFlag& stop,
             std::vector<Exponents>& hits) override {
        const gpu::DeviceScope scope(device_.ordinal);
        Tables tables = sweep.tables;
        tables.heads = heads_.upload(sweep.heads, stream_);
        tables.head_sizes = head_sizes_.upload(sweep.head_sizes, stream_);
        tables.nodes = nodes_.upload(sweep.nodes, stream_);
        tables.divisors = divisors_.upload(sweep.divisors, stream_);
        const TaskList tasks = task_builder_.build(
            tables, sweep.head_sizes.size(), seeds_.upload(sweep.seeds, stream_),
            seed_sizes_.upload(sweep.seed_sizes, stream_), sweep.seed_sizes.size(), stream_.get());
        const std::uint32_t task_count = download(tasks.first_task + tasks.heads, 1, stream_).front();

        // The scheduler keeps a whole sweep under a second, so only a full buffer shortens a launch.
        std::uint32_t stride = task_count;
        for (std::uint32_t first = 0; first < task_count && !stop;) {
            stride = std::min(stride, task_count - first);
            ISOFORGE_CUDA_CHECK(cudaMemsetAsync(count_.data(), 0, sizeof(unsigned long long), stream_.get()));
            launch_search(tables,
                          {method(), word_bits, tasks, first, stride, suspects_.reserve(capacity_),
                           count_.data(), capacity_},
                          stream_.get());
            const std::size_t count = download(count_.data(), 1, stream_).front();
            if (count <= capacity_) {
                sweep.confirm(distinct_suspects(count), hits);
                first += stride;
                if (count < capacity_ / 4) stride *= 2;
            } else if (stride > 1) {
                stride = std::max<std::size_t>(stride * capacity_ / (2 * count), 1);
            } else {
                capacity_ = count;
            }
        }
    }

    std::vector<Suspect> distinct_suspects(std::size_t count) {
        if (count > 1) {
            sorter_.sort_unique(suspects_.data(), count, count_.data(), stream_.get());
            count = download(count_.data(), 1, stream_).front();
        }
        return download(suspects_.data(), count, stream_);
    }

    gpu::DeviceInfo device_;
    std::size_t capacity_;
    gpu::Stream stream_;
    DeviceArray<std::uint32_t> heads_, seeds_;
    DeviceArray<Size> head_sizes_, seed_sizes_;
    DeviceArray<Node> nodes_;
    DeviceArray<Divisor> divisors_;
    DeviceArray<Suspect> suspects_;
    gpu::DeviceBuffer<unsigned long long> count_{1};
    TaskBuilder task_builder_;
    SuspectSorter sorter_;
};

}  // namespace

Searchers gpu_searchers(Method method, std::span<const gpu::DeviceInfo> devices,
                        std::size_t suspect_capacity) {
    constexpr int streams = 4;
    Searchers searchers;
    for (int stream = 0; stream < streams; ++stream) {
        for (const gpu::DeviceInfo& device : devices) {
            const gpu::DeviceScope scope(device.ordinal);
            searchers.push_back(std::make_unique<GpuSearcher>(method, device, suspect_capacity));
        }
    }
    return searchers;
}

}  // namespace isoforge::search
