// What `search` and `hunt` share: the run directory, the other ranks, signals and the time limit.
#pragma once

#include "host/finder/campaign/cluster/coordinator.hpp"
#include "host/finder/campaign/store/recorder.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/backend.hpp"

namespace isoforge::cli {

// --out, --seconds, --backend and --threads.
struct SittingOptions {
    std::optional<std::filesystem::path> out;
    std::optional<double> seconds;
    std::optional<std::uint64_t> seed;  // of a hunt, which declares it
    Backend backend = Backend::automatic;
    unsigned threads = 0;  // zero: the allowed ones, shared with the other ranks of this machine
    unsigned allowed_threads = 1;

    void declare(Options& options);
};

// Without GPUs, it takes the CPU.
using CrewMaker = std::function<campaign::Crew(const campaign::Job& job,
                                               const std::vector<gpu::DeviceInfo>& gpus, unsigned threads)>;

// Rank 0's view of one start of a run.
class Sitting {
public:
    // Calls `lead` on rank 0, or without MPI, and returns true. Another rank works, and returns false.
    // Afterwards a signal ends the program at once, so print long results then.
    static bool hold(const SittingOptions& options, const campaign::Job& job, const CrewMaker& make_crew,
                     const std::function<void(Sitting&)>& lead);

    // With a hunt's seed: the one given, or the directory's, or a random one.
    const campaign::Job& job() const { return job_; }

    // "2 CPU threads (AVX2)", or "3 ranks: 2 x NVIDIA H100; 1 x 30 CPU threads (AVX2)".
    std::string backend() const;

    std::vector<campaign::Result> take_earlier() { return std::move(earlier_.results); }

    // Works until the agenda ends, the time is up or a signal comes, and saves. `describe` gets a note with
    // the seconds of all sittings and the rate in this one, and completes it. It is called at the end too.
    void run(campaign::Agenda& agenda,
             const std::function<void(campaign::Note& note, double size_done)>& describe);

    // 130 or 143 if any rank had a signal, else 0.
    int exit_status() const;

    // The keys "seconds", "backend" and, under MPI, "ranks".
    Json summary() const;

private:
    Sitting(const SittingOptions& options, campaign::Job job, campaign::Transport* transport);

    const SittingOptions& options_;
    campaign::Job job_;
    campaign::Coordinator coordinator_;
    campaign::StoredRun earlier_;
    campaign::Note note_;
    std::optional<campaign::Recorder> recorder_;  // saves before the coordinator waits for the ranks
};

}  // namespace isoforge::cli
