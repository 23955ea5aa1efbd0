// How fast one host thread prepares sweeps for an H100, and how large they are. It needs no GPU.
#include <ctime>

#include "bench/search/spaces.hpp"
#include "cuda/search/capacity.hpp"
#include "host/finder/driver/pace.hpp"
#include "host/finder/search/estimate.hpp"
#include "host/finder/search/searcher.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// Does what the host does for a sweep, but for the calls to CUDA.
class AbsentH100 final : public search::Searcher {
public:
    explicit AbsentH100(const search::Estimator& estimator)
        : Searcher(search::Method::sieve),
          hits_a_candidate_(estimator.expected_hits() / estimator.candidates()) {
        device_.multiprocessors = 132;
        device_.tuning = gpu::Tuning::suited_to(std::size_t{80} << 30, most_blocks);
    }

    double expected_rate(const search::Space& /*space*/) const override { return 1; }
    unsigned streams() const { return device_.tuning.search_streams; }

    // Returns the processor time.
    double prepare(const search::Space& space, const search::Region& piece, double candidates) {
        unconfirmed_ += candidates * hits_a_candidate_;
        uncounted_seconds_ = 0;
        const double start = thread_seconds();
        search({space, piece}, search::StopFlag(false));
        return thread_seconds() - start - uncounted_seconds_;
    }

    double sweeps = 0, tasks = 0, tasks_in_full_sweeps = 0;

private:
    static constexpr unsigned most_blocks = 32;

    search::Capacity capacity(const search::Space& space) const override {
        return search::gpu_capacity(space, device_, [](std::size_t stack_bytes) {
            constexpr std::size_t shared_bytes = 228 << 10;
            constexpr std::size_t other_bytes = 2560;  // a block's queue, and what the driver reserves
            return std::min<unsigned>(shared_bytes / (stack_bytes + other_bytes), most_blocks);
        });
    }

    void run(const search::Sweep& sweep, unsigned /*word_bits*/, const search::StopFlag& /*stop*/,
             std::vector<search::Exponents>& hits) override {
        for (const search::Products* list : {&sweep.heads, &sweep.seeds}) staged_ = list->entries();

        // Any member costs as much to confirm as a hit does.
        std::vector<search::Suspect> suspects(static_cast<std::size_t>(unconfirmed_));
        unconfirmed_ -= static_cast<double>(suspects.size());
        for (std::size_t i = 0; i < suspects.size(); ++i) suspects[i].head = i % sweep.heads.size();
        sweep.confirm(suspects, hits);

        const double start = thread_seconds();
        count_tasks(sweep);
        uncounted_seconds_ += thread_seconds() - start;
    }

    void count_tasks(const search::Sweep& sweep) {
        std::vector<search::Size> seeds(sweep.seeds.size());
        std::ranges::transform(sweep.seeds.entries(), seeds.begin(), &search::ListEntry::weight);
        std::ranges::sort(seeds);
        std::size_t count = 0;
        for (const search::ListEntry& head : sweep.heads.entries()) {
            const auto end = std::ranges::upper_bound(seeds, std::max(sweep.pair_weight - head.weight, 0));
            count += (end - seeds.begin() + search::warp_lanes - 1) / search::warp_lanes;
        }
        ++sweeps;
        tasks += static_cast<double>(count);
        if (count >= std::size_t{most_blocks} * device_.multiprocessors)
            tasks_in_full_sweeps += static_cast<double>(count);
    }

    gpu::DeviceInfo device_;
    double hits_a_candidate_;
    double unconfirmed_ = 0, uncounted_seconds_ = 0;
    std::vector<search::ListEntry> staged_;  // stands for the pinned buffers
};

class FeedSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--regions", regions_, 1, 1000,
                       "Random regions of each space, of several pieces each (default: 8)");
    }

    // An H100's rates are guesses, from counts of PTX instructions.
    int run(cli::Format format) override {
        measure(wide_space(29), 4e13);
        measure(narrow_space(61, 154), 1.5e13);
        measure(narrow_space(127, 154), 1.9e12);
        measure(narrow_space(127, 185), 1.9e12);
        table_.print(format);
        return cli::done;
    }

private:
    // A region is drawn in proportion to its size, so the mean cost of a candidate is unbiased. It is cut
    // into pieces as a search cuts it, the many small ones included.
    void measure(const search::Space& space, double gpu_rate) {
        const search::Estimator estimator(space);
        AbsentH100 gpu(estimator);
        const double largest_piece = gpu_rate / gpu.streams() * driver::Pace::longest_seconds;
        std::mt19937_64 random(1);
        double seconds_a_candidate = 0;
        double pieces = 0;
        for (int i = 0; i < regions_; ++i) {
            std::vector pending{estimator.sample(4 * largest_piece, random)};
            const double weight = 1 / (regions_ * estimator.candidates(pending.front()));
            while (!pending.empty()) {
                const search::Region region = std::move(pending.back());
                pending.pop_back();
                if (const double size = estimator.candidates(region);
                    size <= largest_piece || region.is_unit()) {
                    seconds_a_candidate += weight * gpu.prepare(space, region, size);
                    ++pieces;
                } else {
                    std::ranges::move(halves(space, region), std::back_inserter(pending));
                }
            }
        }
        const double rate = 1 / seconds_a_candidate;
        table_.add({space.description(), rate, gpu_rate, cli::Cell(rate / gpu_rate, "{:.1f}"),
                    cli::Cell(gpu.sweeps / pieces, "{:.2f}"), gpu.tasks / gpu.sweeps,
                    cli::Cell(gpu.tasks_in_full_sweeps / gpu.tasks, "{:.4f}")});
    }

    int regions_ = 8;
    cli::Table table_{"feed",
                      {{"space", "space"},
                       {"rate", "one thread feeds"},
                       {"h100_guess", "an H100 may take"},
                       {"times_h100", "ratio"},
                       {"sweeps_a_piece", "sweeps a piece"},
                       {"tasks_a_sweep", "tasks a sweep"},
                       {"share_in_full_sweeps", "in full sweeps"}}};
};

const cli::Registration<FeedSuite> feed_registration(
    "feed", "Candidates a second that one host thread prepares for a GPU's search", "isoforge-bench feed");

}  // namespace
}  // namespace isoforge::bench
