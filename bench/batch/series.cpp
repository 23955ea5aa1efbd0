#include "bench/batch/series.hpp"

#include <cmath>
#include <list>
#include <set>

#include "bench/batch/trials.hpp"
#include "bench/batch/word_products.hpp"
#include "bench/support/gpu_options.hpp"
#include "bench/support/timing.hpp"
#include "host/library/batch/lanes/lane_field.hpp"

namespace isoforge::bench::bulk {
namespace {

// The bytes of one operand: far more than a GPU's cache, and about a CPU's.
constexpr std::size_t gpu_operand_bytes = 256 << 20;
constexpr std::size_t cpu_operand_bytes = 1 << 20;
constexpr std::size_t simulated_elements = 33;

// The limit of memory is that of copying this much, counting both ends.
constexpr double uncached_bytes = 256 << 20;

// Runs until the least time has had a fair chance, but no longer for a slow trial than it must.
Rate rate_of_trial(const Trial& trial, double results, double budget) {
    constexpr double shortest_sample = 1e-5;  // beside which reading the clock is nothing
    trial.run();
    unsigned calls = 1;
    const auto sample = [&] {
        return seconds_of([&] {
            for (unsigned call = 0; call < calls; ++call) trial.run();
        });
    };
    while (sample() < shortest_sample) calls *= 2;
    std::vector<double> seconds;
    for (double spent = 0; spent < budget || (seconds.size() < 5 && spent < 1);)
        spent += seconds.emplace_back(sample());
    std::ranges::sort(seconds);
    results *= calls;
    return {results / seconds.front(), results / seconds[seconds.size() / 2]};
}

class Contest {
public:
    Contest(const Workload& work, const Machine& machine, const std::vector<std::size_t>& sizes, bool sweep)
        : work_(work), machine_(machine), sizes_(sizes), sweep_(sweep) {}

    std::vector<Series> run() {
        measure({"CPU", "GMP", "resident"}, 1,
                [&](std::size_t elements) { return gmp_trial(work_, elements, machine_.threads); });
        measure({"CPU", "scalar", "resident"}, 1,
                [&](std::size_t elements) { return scalar_trial(work_, elements, machine_.threads); });
        run_lanes();
        if (!machine_.gpus.empty()) run_gpus();
        return std::move(series_);
    }

private:
    void run_lanes() {
        core::Batch batch(work_.field(), nullptr, {0, machine_.threads, machine_.lanes, 0, nullptr});
        const core::LaneField lanes(work_.field(), machine_.lanes);
        const Series lead{"CPU",
                          batch.engine().kernels(),
                          "",
                          false,
                          {products_for(lanes.limbs(), lanes.reduction_products())},
                          machine_.cpu};
        measure_batches(lead, {&batch});
    }

    void run_gpus() {
        const ReductionPlan plan = plan_reduction(limbs_of(work_.p()), 32);
        Series lead{machine_.gpus.front().name,
                    "",
                    "",
                    true,
                    {gpu_products_for(plan.words, plan.word_products())},
                    machine_.gpu};
        std::list<core::Batch> batches;
        const auto open = [&](core::Device& device, isoforge_specialise specialise) {
            return &batches.emplace_back(work_.field(), &device,
                                         isoforge_batch_options{0, machine_.threads, 0, specialise, nullptr});
        };
        core::Batch& general = *open(*machine_.devices.front(), ISOFORGE_SPECIALISE_NEVER);
        std::vector<core::Batch*> best;
        best.reserve(machine_.devices.size());
        for (const auto& device : machine_.devices) best.push_back(open(*device, best_specialisation()));
        lead.kernels = best.front()->engine().kernels();
        measure_batches(lead, best);

        lead.mode = "chain";
        if (lead.kernels != general.engine().kernels()) {
            lead.kernels = general.engine().kernels();
            lead.needs.word_products = gpu_products_for(plan.words, plan.words * (plan.words + 1));
            measure_chain(lead, general);
        }
        if (const auto basis = gpu_pmns_of(work_)) {
            lead.kernels = basis->name;
            lead.needs.word_products = basis->word_products;
            measure(lead, links(), [&](std::size_t elements) {
                return pmns_chain_trial(work_, *basis, machine_.gpus.front().ordinal, elements, links());
            });
        }
    }

    void measure_batches(const Series& lead, const std::vector<core::Batch*>& batches) {
        core::Batch& first = *batches.front();
        const double inputs = work_.is_binary() ? 2 : 1;
        Series resident = lead;
        resident.mode = "resident";
        resident.needs.memory_bytes = (inputs + 1) * static_cast<double>(first.layout().tile_bytes) /
                                      static_cast<double>(first.layout().tile_elements);
        measure(resident, 1, [&](std::size_t elements) { return resident_trial(work_, first, elements); });

        Series transfers = resident;
        transfers.mode = "transfers";
        if (lead.is_on_gpu)
            transfers.needs.bus_bytes = inputs * static_cast<double>(work_.field().encoded_size());
        if (batches.size() > 1) transfers.device = std::to_string(batches.size()) + " GPUs";
        for (double* limit :
             {&transfers.limits.word_products, &transfers.limits.memory_bytes, &transfers.limits.bus_bytes}) {
            *limit *= static_cast<double>(batches.size());
        }
        measure(transfers, 1, [&](std::size_t elements) { return transfer_trial(work_, batches, elements); });
        measure_chain(lead, first);
    }

    void measure_chain(Series series, core::Batch& batch) {
        if (work_.operation() != ISOFORGE_OPERATION_MUL && work_.operation() != ISOFORGE_OPERATION_SQR)
            return;
        series.mode = "chain";
        const unsigned length = series.is_on_gpu ? links() : 8;
        measure(series, length,
                [&](std::size_t elements) { return chain_trial(work_, batch, elements, length); });
    }

    template <class MakeTrial>
    void measure(Series series, unsigned repeats, const MakeTrial& make_trial) {
        const Bytes& expected =
            expected_.contains(repeats) ? expected_[repeats] : expected_[repeats] = work_.expected(repeats);
        const std::set<std::size_t> reported = reported_sizes(series.is_on_gpu);
        std::set<std::size_t> all = reported;
        for (std::size_t size = 1; sweep_ && series.mode != "chain" && size < *reported.rbegin(); size *= 4) {
            all.insert(size);
        }
        for (const std::size_t elements : all) {
            const Trial trial = make_trial(elements);
            if (machine_.is_simulated()) {
                trial.run();
                series.rates[elements] = {};
            } else {
                const double budget = reported.contains(elements) ? 0.05 : 0.01;
                series.rates[elements] =
                    rate_of_trial(trial, static_cast<double>(elements) * repeats, budget);
            }
            Workload::check(trial.results(), expected, series.device + " (" + series.kernels + ")");
        }
        series_.push_back(std::move(series));
    }

    std::set<std::size_t> reported_sizes(bool is_on_gpu) const {
        if (!sizes_.empty()) return {sizes_.begin(), sizes_.end()};
        if (machine_.is_simulated()) return {simulated_elements};
        const std::size_t bytes = is_on_gpu
                                      ? std::min(gpu_operand_bytes, machine_.gpus.front().memory_bytes / 16)
                                      : cpu_operand_bytes * machine_.threads;
        return {std::bit_floor(bytes / work_.field().encoded_size())};
    }

    // Enough to make the loads and stores at either end of a chain a hundredth of its time.
    unsigned links() const {
        return machine_.is_simulated() ? 3 : work_.field().modulus_bits() <= 1024 ? 256 : 16;
    }

    double products_for(std::size_t words, std::size_t reduction) const {
        const auto n = static_cast<double>(words);
        return work_.word_products(n * n, n * (n + 1) / 2, static_cast<double>(reduction));
    }

    double gpu_products_for(std::size_t words, std::size_t reduction) const {
        const auto n = static_cast<double>(words);
        return work_.word_products(gpu_products_in_product(words), n * (n + 1) / 2,
                                   static_cast<double>(reduction));
    }

    const Workload& work_;
    const Machine& machine_;
    const std::vector<std::size_t>& sizes_;
    bool sweep_;
    std::map<unsigned, Bytes> expected_;
    std::vector<Series> series_;
};

}  // namespace

std::optional<Series::Ceiling> Series::ceiling(std::size_t elements) const {
    if (needs.word_products > 0 && limits.word_products == 0) return std::nullopt;
    std::optional<Ceiling> lowest;
    const auto consider = [&](const char* name, double limit, double need) {
        if (need > 0 && (!lowest || limit / need < lowest->rate)) lowest = {name, limit / need};
    };
    consider("arithmetic", limits.word_products, needs.word_products);
    if (needs.memory_bytes * static_cast<double>(elements) >= uncached_bytes)
        consider("memory", limits.memory_bytes, needs.memory_bytes);
    consider("bus", limits.bus_bytes, needs.bus_bytes);
    return lowest;
}

double Series::rate_near(std::size_t elements) const {
    const auto above = rates.upper_bound(elements);
    return (above == rates.begin() ? above : std::prev(above))->second.best;
}

std::optional<std::size_t> Comparison::wins_from(const Series& challenger) const {
    if (!challenger.is_on_gpu || challenger.mode == "chain") return std::nullopt;
    std::optional<std::size_t> least;
    for (auto point = challenger.rates.rbegin(); point != challenger.rates.rend(); ++point) {
        const auto holds_out = [&](const Series& rival) {
            return !rival.is_on_gpu && rival.mode != "chain" &&
                   rival.rate_near(point->first) >= point->second.best;
        };
        if (std::ranges::any_of(series, holds_out)) break;
        least = point->first;
    }
    return least;
}

std::vector<Series> measure_all(const Workload& work, const Machine& machine,
                                const std::vector<std::size_t>& sizes, bool sweep) {
    return Contest(work, machine, sizes, sweep).run();
}

}  // namespace isoforge::bench::bulk
