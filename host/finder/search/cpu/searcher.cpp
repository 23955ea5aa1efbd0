#include "host/finder/search/cpu/searcher.hpp"

#include <algorithm>
#include <memory>

namespace isoforge::search {
namespace {

// Starts on a cache line, so that no row straddles two.
class Rows {
public:
    std::uint32_t* reserve(std::size_t words) {
        constexpr std::size_t line = 64;
        storage_.resize(words + line / sizeof(std::uint32_t));
        void* start = storage_.data();
        std::size_t room = storage_.size() * sizeof(std::uint32_t);
        return static_cast<std::uint32_t*>(std::align(line, words * sizeof(std::uint32_t), start, room));
    }

private:
    std::vector<std::uint32_t> storage_;
};

class CpuSearcher final : public Searcher, SuspectSink {
public:
    CpuSearcher(Method method, const CpuKernels& kernels) : Searcher(method), kernels_(kernels) {}

    double expected_rate(const Space& space) const override { return 2e10 / relative_cost(space); }

private:
    // A thread's lists stay near a megabyte, whatever the length.
    Capacity capacity(const Space& space) const override {
        const std::size_t numbers = (std::size_t{1} << 22) / std::max(space.max_bits, 256U);
        return {.heads = numbers / 2,
                .seeds = std::max<std::size_t>(numbers, 1024),
                .nodes = 4096,
                .slots = 5,
                .lanes = 1,
                .anchors_per_seed = 64,
                .costs = {.anchor = 12, .survivor = 1000, .euclid = 400}};
    }

    void run(const Sweep& sweep, unsigned word_bits, const StopFlag& stop,
             std::vector<Exponents>& hits) override {
        Tables tables = sweep.tables;
        const std::vector<std::uint32_t> heads = sweep.heads.values(sweep.least, tables.words);
        head_sizes_.clear();
        for (const auto& entry : sweep.heads.entries()) head_sizes_.push_back(sweep.least_size + entry.size);
        tables.heads = heads.data();
        tables.head_sizes = head_sizes_.data();
        tables.nodes = sweep.nodes.data();
        tables.divisors = sweep.divisors.data();
        tables.lift.powers = sweep.lift_powers.data();
        tables.smooth.product = sweep.smooth_product.data();
        const unsigned groups = sort_seeds(sweep, tables);
        std::uint32_t* const stack = stack_.reserve(tables.slots * slot_rows(tables) * kernels_.lanes);

        const CpuKernels::Kernel kernel = kernels_.select(sweep.method, word_bits);
        for (unsigned head = 0; head < head_sizes_.size(); ++head) {
            const Size room = std::max(sweep.pair_weight - sweep.heads.entries()[head].weight, 0);
            for (unsigned group = 0; group < groups && weight_at(group * kernels_.lanes) <= room; ++group) {
                if (stop.load(std::memory_order_relaxed)) return;
                suspects_.clear();
                kernel(tables, {head, group}, stack, *this);
                sweep.confirm(suspects_, hits);
            }
        }
    }

    Size weight_at(std::size_t place) const { return static_cast<Size>(keys_[place] >> 32); }

    // Returns the number of groups.
    unsigned sort_seeds(const Sweep& sweep, Tables& tables) {
        const std::size_t lanes = kernels_.lanes;
        const std::size_t groups = (sweep.seeds.size() + lanes - 1) / lanes;
        const std::vector<std::uint32_t> seeds = sweep.seeds.values(1, tables.seed_words);
        keys_.clear();
        for (const auto& entry : sweep.seeds.entries())
            keys_.push_back(static_cast<std::uint64_t>(entry.weight) << 32 | keys_.size());
        std::ranges::sort(keys_);
        keys_.resize(groups * lanes, keys_.back());

        std::uint32_t* const rows = seed_rows_.reserve(keys_.size() * tables.seed_words);
        seed_sizes_.clear();
        seed_indices_.clear();
        for (std::size_t place = 0; place < keys_.size(); ++place) {
            const std::uint32_t index = seed_indices_.emplace_back(keys_[place]);
            seed_sizes_.push_back(sweep.seeds.entries()[index].size);
            std::uint32_t* const column = rows + place / lanes * lanes * tables.seed_words + place % lanes;
            for (unsigned i = 0; i < tables.seed_words; ++i)
                column[i * lanes] = seeds[index * tables.seed_words + i];
        }
        tables.seed_rows = rows;
        tables.seed_sizes = seed_sizes_.data();
        tables.seed_indices = seed_indices_.data();
        return groups;
    }

    void add(Suspect suspect) override { suspects_.push_back(suspect); }

    const CpuKernels& kernels_;
    Rows stack_, seed_rows_;
    std::vector<std::uint64_t> keys_;
    std::vector<Size> head_sizes_, seed_sizes_;
    std::vector<std::uint32_t> seed_indices_;
    std::vector<Suspect> suspects_;
};

}  // namespace

std::vector<const CpuKernels*> usable_cpu_kernels() {
    std::vector kernels{&portable_kernels};
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma"))
        return kernels;
    kernels.push_back(&avx2_kernels);
    if (__builtin_cpu_supports("avx512f")) kernels.push_back(&avx512_kernels);
#endif
    return kernels;
}

Searchers cpu_searchers(Method method, unsigned threads, const CpuKernels& kernels) {
    Searchers searchers(threads);
    for (auto& searcher : searchers) searcher = std::make_unique<CpuSearcher>(method, kernels);
    return searchers;
}

}  // namespace isoforge::search
