// What `search`, `cheapest` and `hunt` plug into the driver: the run directory, the other ranks, signals and
// the time limit.
#pragma once

#include "host/finder/campaign/cluster/coordinator.hpp"
#include "host/finder/campaign/cluster/worker_rank.hpp"
#include "host/finder/campaign/store/recorder.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/backend.hpp"

namespace isoforge::cli {

// --out, --seconds, --backend and --threads.
struct RunOptions {
    std::optional<std::filesystem::path> out;
    std::optional<double> seconds;
    std::optional<std::uint64_t> seed;  // of a hunt, which declares it
    Backend backend = Backend::automatic;
    unsigned threads = 0;  // zero: the allowed ones, shared with the other ranks of this machine
    unsigned allowed_threads = 1;

    void declare(Options& options);
};

// Rank 0's view of one start of a run.
class CampaignRun {
public:
    // Without GPUs, it takes the CPU.
    using WorkerMaker = std::function<campaign::RankWorkers(
        const campaign::RunSpec& spec, const std::vector<gpu::DeviceInfo>& gpus, unsigned threads)>;

    // Calls `lead` on rank 0, or without MPI, and returns true. Another rank works, and returns false.
    // Afterwards a signal ends the program at once, so print long lists then.
    static bool start(const RunOptions& options, const campaign::RunSpec& spec,
                      const WorkerMaker& make_workers, const std::function<void(CampaignRun&)>& lead);

    // With a hunt's seed: the one given, or the directory's, or a random one.
    const campaign::RunSpec& spec() const { return spec_; }

    // "2 CPU threads (AVX2)", or "3 ranks: 2 x NVIDIA H100; 1 x 30 CPU threads (AVX2)".
    std::string backend() const;

    std::size_t rank_count() const { return coordinator_ ? coordinator_->other_ranks().size() + 1 : 1; }

    // Raised by a signal, or when the time is up.
    const driver::StopFlag& stop() const { return alarm_.flag(); }
    double seconds_left() const { return exit_status() != 0 ? 0 : alarm_.seconds_left(); }

    // Gives the work list what earlier starts have finished, and returns how they left the run.
    const campaign::RunProgress& resume(driver::WorkList& work);

    // Works until the list ends, the time is up or a signal comes, and saves. `describe` gets the seconds of
    // all starts and the rate in this one, and fills in the rest. It is called at the end too.
    void drive(driver::WorkList& work,
               const std::function<void(campaign::RunProgress& progress, double size_done)>& describe);

    // 130 or 143 if any rank had a signal, else 0.
    int exit_status() const;

    // The keys "seconds", "backend" and, under MPI, "ranks".
    Json summary() const;

private:
    CampaignRun(const RunOptions& options, campaign::RunSpec spec, campaign::Transport* transport,
                const campaign::WorkerFactory& make_workers);

    const RunOptions& options_;
    campaign::RunSpec spec_;
    driver::Alarm alarm_;
    std::optional<campaign::Coordinator> coordinator_;
    campaign::RankWorkers own_;
    std::uint64_t own_pieces_ = 0;
    campaign::RunProgress earlier_, progress_;
    std::optional<campaign::RunWriter> writer_;
    std::optional<campaign::Recorder> recorder_;  // saves before the coordinator waits for the ranks
};

}  // namespace isoforge::cli
