#include "bench/tune/loads.hpp"

#ifdef ISOFORGE_HAS_CUDA
#include <cmath>
#include <future>

#include "bench/batch/trials.hpp"
#include "bench/search/spaces.hpp"
#include "bench/support/gpu_options.hpp"
#include "bench/support/timing.hpp"
#include "cuda/batch/cuda_device.hpp"
#include "cuda/hunt/prober.hpp"
#include "cuda/search/searcher.hpp"
#include "host/finder/driver/pace.hpp"
#include "host/finder/search/estimate.hpp"
#include "tools/cli/support/job_fields.hpp"

namespace isoforge::bench {
namespace {

using gpu::Tuning;

gpu::DeviceInfo tuned(gpu::DeviceInfo device, const Tuning& tuning) {
    device.tuning = tuning;
    return device;
}

// Deals the jobs 0 to count - 1 to a thread for each worker, and adds up the hits that they return.
template <class Workers, class Job>
std::size_t deal_jobs(const Workers& workers, std::size_t count, const Job& job) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<std::size_t>> threads;
    threads.reserve(workers.size());
    for (const auto& worker : workers) {
        threads.push_back(std::async(std::launch::async, [&, own = worker.get()] {
            std::size_t hits = 0;
            for (std::size_t i = next++; i < count; i = next++) hits += job(*own, i);
            return hits;
        }));
    }
    std::size_t hits = 0;
    for (auto& thread : threads) hits += thread.get();
    return hits;
}

// Times job(worker, i) for i below `count`, on new workers that have each had a job to grow their buffers.
template <class MakeWorkers, class Job>
TimedLoad dealt_load(const MakeWorkers& make_workers, std::size_t count, Job job) {
    return [=, first_hits = std::optional<std::size_t>()](const Tuning& tuning) mutable {
        const auto workers = make_workers(tuning);
        deal_jobs(workers, std::min(workers.size(), count - 1), job);
        std::size_t hits = 0;
        const double seconds = seconds_of([&] { hits = deal_jobs(workers, count, job); });
        if (first_hits.value_or(hits) != hits) throw std::runtime_error("a setting changed the hits");
        first_hits = hits;
        return seconds;
    };
}

// Jobs last as long as in a real run, unless there would then be too few to keep every stream busy.
struct Division {
    explicit Division(double seconds) {
        constexpr double longest = driver::Pace::longest_seconds / 4;
        constexpr double fewest = 16;
        if (seconds > 0) jobs = static_cast<std::size_t>(std::max(seconds / longest, fewest));
        job_seconds = seconds / static_cast<double>(jobs);
    }
    std::size_t jobs = 1;
    double job_seconds;
};

// The size of job that takes `seconds`, found by growing it from `size`.
template <class TimeOf>
double size_lasting(double seconds, double size, double most, const TimeOf& time_of) {
    while (seconds > 0) {
        const double taken = std::min(time_of(size), time_of(size));
        if (taken >= seconds / 2 || size >= most) return std::min(size * seconds / taken, most);
        size *= 4;
    }
    return size;
}

TimedLoad search_load(const gpu::DeviceInfo& device, const search::Space& space, double seconds) {
    const auto estimator = std::make_shared<search::Estimator>(space);
    const auto make_searchers = [device](const Tuning& tuning) {
        return search::gpu_searchers(search::Method::sieve, std::array{tuned(device, tuning)});
    };
    const auto search_region = [estimator](search::Searcher& searcher, const search::Region& region) {
        return searcher.search({estimator->space(), region}, search::StopFlag(false))
            .value_or(std::vector<search::Exponents>())
            .size();
    };
    const Division division(seconds);
    const search::Searchers searchers = make_searchers(device.tuning);
    std::mt19937_64 random(1);
    const double size = size_lasting(division.job_seconds, 1e6, estimator->candidates(), [&](double asked) {
        std::mt19937_64 same = random;
        return seconds_of([&] { search_region(*searchers.front(), estimator->sample(asked, same)); });
    });
    std::vector<search::Region> regions(division.jobs);
    for (search::Region& region : regions) region = estimator->sample(size, random);
    return dealt_load(make_searchers, regions.size(), [=](search::Searcher& searcher, std::size_t i) {
        return search_region(searcher, regions[i]);
    });
}

TimedLoad hunt_load(const gpu::DeviceInfo& device, double seconds) {
    hunt::SamplingPlan plan({search::make_space(search::odd_primes_up_to(127), 370, 384, 64), 1, false, {}},
                            1, hunt::Sampling::fractions);
    if (seconds == 0) {
        plan.v.resize(hunt::list_step);
        plan.t.resize(hunt::list_step);
    }
    const auto make_hunters =
        [device, shared = std::make_shared<const hunt::SamplingPlan>(plan)](const Tuning& tuning) {
            return hunt::gpu_hunters(shared, std::array{tuned(device, tuning)}, 1);
        };
    const Division division(seconds);
    const hunt::Hunters hunters = make_hunters(device.tuning);
    const auto rounds =
        static_cast<std::uint64_t>(std::ceil(size_lasting(division.job_seconds, 1, 1e9, [&](double count) {
            return seconds_of([&] { hunters.front()->run(0, static_cast<std::uint64_t>(count)); });
        })));
    return dealt_load(make_hunters, division.jobs, [rounds](hunt::Hunter& hunter, std::size_t i) {
        return hunter.run(i * rounds, rounds).size();
    });
}

// The subjects of batches share a device, which keeps their shaped kernel.
class BatchRig {
public:
    using MakeTrial = bulk::Trial (*)(const bulk::Workload&, core::Batch&, std::size_t elements);

    BatchRig(const gpu::DeviceInfo& info, unsigned threads, bool small)
        : device_(info),
          field_(cli::FieldCache().field_of(small ? "2^61-1" : "sike-p751", 1)),
          options_{0, threads, 0, best_specialisation(), nullptr},
          elements_(small
                        ? 100
                        : std::min<std::size_t>(128 << 20, info.memory_bytes / 16) / field_->encoded_size()) {
    }

    // The least time of one trial, in runs that take `seconds` together.
    double time(const Tuning& tuning, isoforge_operation operation, unsigned repeats, MakeTrial make_trial,
                double seconds) {
        gpu::make_current(device_.info().ordinal);
        device_.retune(tuning);
        const bulk::Workload work(field_, operation, 0);
        core::Batch batch(*field_, &device_, options_);
        const bulk::Trial trial = make_trial(work, batch, elements_);
        double least = seconds_of(trial.run);
        for (double spent = least; spent < seconds;) {
            const double taken = seconds_of(trial.run);
            least = std::min(least, taken);
            spent += taken;
        }
        bulk::Workload::check(trial.results(), work.expected(repeats), device_.info().name);
        return least;
    }

private:
    gpu::CudaDevice device_;
    std::shared_ptr<const core::Field> field_;
    isoforge_batch_options options_;
    std::size_t elements_;
};

// These multiples of a setting, as far as it allows them.
TuningRange around(const Tuning& tuning, gpu::TuningMember setting, std::initializer_list<double> factors) {
    const auto& limits = *std::ranges::find(gpu::tuning_settings, setting, &gpu::TuningSetting::value);
    TuningRange range{setting, {}};
    for (const double factor : factors) {
        const unsigned value =
            std::clamp<unsigned>(std::lround(factor * (tuning.*setting)), limits.least, limits.most);
        if (range.values.empty() || range.values.back() != value) range.values.push_back(value);
    }
    return range;
}

}  // namespace

std::vector<TuningSubject> tuning_subjects(const gpu::DeviceInfo& device, unsigned threads, bool small) {
    const Tuning& own = device.tuning;
    // A wide space and a narrow one count alike, whatever their rates.
    const auto searches = [=](const Tuning& tuning, double seconds) -> TimedLoad {
        const gpu::DeviceInfo start = tuned(device, tuning);
        return [wide = search_load(start, wide_space(small ? 7 : 31), seconds / 2),
                narrow = search_load(start, narrow_space(small ? 13 : 127, small ? 210 : 170), seconds / 2)](
                   const Tuning& tried) { return 2 * std::sqrt(wide(tried) * narrow(tried)); };
    };
    const auto hunts = [=](const Tuning& tuning, double seconds) {
        return hunt_load(tuned(device, tuning), seconds);
    };

    gpu::make_current(device.ordinal);
    const auto rig = std::make_shared<BatchRig>(device, threads, small);
    const auto batches = [rig](isoforge_operation operation, unsigned repeats,
                               BatchRig::MakeTrial make_trial) {
        return [=](const Tuning& /*tuning*/, double seconds) -> TimedLoad {
            return [=](const Tuning& tried) {
                return rig->time(tried, operation, repeats, make_trial, seconds / 2);
            };
        };
    };
    static constexpr unsigned links = 64;
    const auto chain = [](const bulk::Workload& work, core::Batch& batch, std::size_t elements) {
        return bulk::chain_trial(work, batch, elements, links);
    };
    const auto transfer = [](const bulk::Workload& work, core::Batch& batch, std::size_t elements) {
        return bulk::transfer_trial(work, {&batch}, elements);
    };
    return {{"search",
             {around(own, &Tuning::search_warps, {0.5, 0.67, 0.85, 1.33}),
              {&Tuning::search_streams, {1, 2, 3, 4, 6, 8}},
              around(own, &Tuning::search_anchor_cost, {0.5, 0.7, 1.5, 2.5}),
              around(own, &Tuning::search_survivor_cost, {0.25, 0.5, 2, 4}),
              {&Tuning::search_walk, {256, 1024, 4096}},
              around(own, &Tuning::search_list_kb, {0.125, 0.5, 2})},
             searches},
            {"hunt", {{&Tuning::hunt_block_warps, {1, 2, 4}}, {&Tuning::hunt_streams, {1, 2, 4}}}, hunts},
            {"products",
             {{&Tuning::batch_block_warps, {1, 2, 4}}},
             batches(ISOFORGE_OPERATION_MUL, links, chain)},
            {"transfers",
             {around(own, &Tuning::batch_chunk_kb, {0.125, 0.25, 0.5, 2, 4})},
             batches(ISOFORGE_OPERATION_MUL, 1, transfer)},
            {"inversions",
             {around(own, &Tuning::batch_scratch_kb, {0.03125, 0.125, 0.5})},
             batches(ISOFORGE_OPERATION_INVERT, 1, bulk::resident_trial)}};
}

}  // namespace isoforge::bench

#else
std::vector<isoforge::bench::TuningSubject> isoforge::bench::tuning_subjects(
    const gpu::DeviceInfo& /*device*/, unsigned /*threads*/, bool /*small*/) {
    return {};
}
#endif
