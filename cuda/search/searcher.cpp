#include "cuda/search/searcher.hpp"

#include <algorithm>

#include "cuda/search/capacity.hpp"
#include "cuda/search/kernels.hpp"

namespace isoforge::search {
namespace {

static_assert(2 * warp_slot_bytes(Space::most_bits / 32) <= most_stack_bytes);

class ListUploader {
public:
    FactoredList upload(const Products& list, const Integer& first, Size first_size,
                        const gpu::Stream& stream) {
        std::vector<std::uint32_t> words((bit_length(first) + 31) / 32);
        const auto first_words = static_cast<unsigned>(words.size());
        mpz_export(words.data(), nullptr, -1, sizeof(std::uint32_t), 0, 0, first.get_mpz_t());
        for (const Progression& progression : list.progressions()) words.push_back(progression.factor);
        words_.upload(words, stream);
        return {entries_.upload(list.entries(), stream),
                static_cast<unsigned>(list.size()),
                words_.data() + first_words,
                words_.data(),
                first_words,
                first_size};
    }

private:
    DeviceArray<ListEntry> entries_;
    DeviceArray<std::uint32_t> words_;
};

class GpuSearcher final : public Searcher {
public:
    // The device must be current.
    GpuSearcher(Method method, const gpu::DeviceInfo& device, std::size_t suspect_capacity)
        : Searcher(method), device_(device), capacity_(suspect_capacity) {}
    ~GpuSearcher() override { gpu::try_to_make_current(device_.ordinal); }

    double expected_rate(const Space& space) const override {
        return 1e11 * device_.multiprocessors / relative_cost(space);
    }

private:
    Capacity capacity(const Space& space) const override {
        gpu::make_current(device_.ordinal);
        return gpu_capacity(space, device_, [&](std::size_t stack_bytes) {
            return resident_search_warps(method(), space.word_bits, stack_bytes);
        });
    }

    void run(const Sweep& sweep, unsigned word_bits, const StopFlag& stop,
             std::vector<Exponents>& hits) override {
        gpu::make_current(device_.ordinal);
        Tables tables = sweep.tables;
        tables.nodes = nodes_.upload(sweep.nodes, stream_);
        tables.divisors = divisors_.upload(sweep.divisors, stream_);
        if (!sweep.lift_powers.empty()) tables.lift.powers = constants_.upload(sweep.lift_powers, stream_);
        if (!sweep.smooth_product.empty())
            tables.smooth.product = constants_.upload(sweep.smooth_product, stream_);
        const TaskList tasks =
            task_builder_.build(tables, heads_.upload(sweep.heads, sweep.least, sweep.least_size, stream_),
                                seeds_.upload(sweep.seeds, 1, 0, stream_), sweep.pair_weight, stream_.get());
        const std::uint64_t task_count = task_builder_.count(tasks, stream_);

        // The scheduler keeps a whole sweep under a second, so only a full buffer shortens a launch.
        constexpr std::uint64_t most_blocks = INT32_MAX;
        std::uint64_t stride = task_count;
        for (std::uint64_t first = 0; first < task_count && !stop;) {
            stride = std::min({stride, task_count - first, most_blocks});
            launch_search(tables,
                          {sweep.method, word_bits, tasks, first, static_cast<std::uint32_t>(stride),
                           suspects_.reserve(capacity_), count_.zeroed(1, stream_), capacity_},
                          stream_.get());
            const std::size_t count = count_.read(0, stream_);
            if (count <= capacity_) {
                if (count > 0) sweep.confirm(distinct_suspects(count), hits);
                first += stride;
                if (count < capacity_ / 4) stride *= 2;
            } else if (stride > 1) {
                stride = std::max<std::size_t>(stride * capacity_ / (2 * count), 1);
            } else {
                capacity_ = count;
            }
        }
    }

    std::span<const Suspect> distinct_suspects(std::size_t count) {
        if (count > 1) sorter_.sort_unique(suspects_.data(), count, count_.data(), stream_.get());
        const std::span<const Suspect> all = suspects_.download(0, count, stream_);
        return all.first(count_.read(0, stream_));
    }

    gpu::DeviceInfo device_;
    std::size_t capacity_;
    gpu::Stream stream_;
    ListUploader heads_, seeds_;
    DeviceArray<Node> nodes_;
    DeviceArray<Divisor> divisors_;
    DeviceArray<std::uint32_t> constants_;  // of a lift or of Euclid's algorithm, which never come together
    DeviceArray<Suspect> suspects_;
    DeviceArray<unsigned long long> count_;
    TaskBuilder task_builder_;
    SuspectSorter sorter_;
};

}  // namespace

Searchers gpu_searchers(Method method, std::span<const gpu::DeviceInfo> devices,
                        std::size_t suspect_capacity) {
    Searchers searchers;
    const auto add = [&](const gpu::DeviceInfo& device) {
        gpu::make_current(device.ordinal);
        searchers.push_back(std::make_unique<GpuSearcher>(method, device, suspect_capacity));
    };
    std::ranges::for_each(devices, add);
    for (const gpu::DeviceInfo& device : devices) {
        for (unsigned stream = 1; stream < device.tuning.search_streams; ++stream) add(device);
    }
    return searchers;
}

}  // namespace isoforge::search
