#include "tools/cli/search/campaign_run.hpp"

#include <fmt/format.h>

#include <csignal>
#include <map>
#include <random>

#include "host/finder/campaign/cluster/launcher.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

struct Hardware {
    std::vector<gpu::DeviceInfo> gpus;
    unsigned threads;
};

Hardware hardware_for(const RunOptions& options, campaign::Transport* transport) {
    if (transport == nullptr) return {choose_gpus(options.backend), options.allowed_threads};
    const gpu::Inventory all = options.backend == Backend::cpu ? gpu::Inventory() : gpu_inventory();
    std::vector<std::string> names(all.devices.size());
    std::ranges::transform(all.devices, names.begin(), &gpu::DeviceInfo::uuid);
    const campaign::RankShare share = campaign::share_node(*transport, names);
    return {choose_share_of_gpus(options.backend, all, share.gpus, transport->rank()),
            std::clamp<unsigned>(share.cores, 1, options.allowed_threads)};
}

std::uint64_t seed_for(const RunOptions& options) {
    if (options.seed) return *options.seed;
    if (const auto stored = options.out ? campaign::stored_spec(*options.out) : std::nullopt)
        return stored->seed;
    std::random_device entropy;
    return std::uint64_t{entropy()} << 21 ^ entropy();  // 53 bits survive JSON
}

}  // namespace

void RunOptions::declare(Options& options) {
    options.add(
        "--out", "DIR", "Keep the run in this directory; the same command then resumes it",
        [this](const std::string& path) {
            if (path.empty()) throw InputError("the name is empty");
            out = path;
        },
        Options::optional);
    options.positive("--seconds", "T", seconds, "Stop after this time, with what there is");
    declare_backend(options, backend);
    options.threads(threads);
    allowed_threads = std::exchange(threads, 0);
}

bool CampaignRun::start(const RunOptions& options, const campaign::RunSpec& spec,
                        const WorkerMaker& make_workers, const std::function<void(CampaignRun&)>& lead) {
    const std::unique_ptr<campaign::Transport> transport = campaign::join_ranks();
    const Hardware hardware = hardware_for(options, transport.get());
    const auto make_own_workers = [&](const campaign::RunSpec& agreed) {
        return make_workers(agreed, hardware.gpus, options.threads != 0 ? options.threads : hardware.threads);
    };

    const StopOnSignal signals;
    if (transport && transport->rank() != 0) {
        campaign::work_for_rank_0(*transport, spec, make_own_workers, StopOnSignal::flag());
        return false;
    }
    CampaignRun run(options, spec, transport.get(), make_own_workers);
    lead(run);
    return true;
}

CampaignRun::CampaignRun(const RunOptions& options, campaign::RunSpec spec, campaign::Transport* transport,
                         const campaign::WorkerFactory& make_workers)
    : options_(options), spec_(std::move(spec)), alarm_(StopOnSignal::flag()) {
    if (transport != nullptr) coordinator_.emplace(*transport, StopOnSignal::flag());
    if (spec_.kind == campaign::RunSpec::hunt) spec_.seed = seed_for(options);
    if (options.out) writer_.emplace(*options.out, spec_);
    if (coordinator_) coordinator_->brief(spec_);
    own_ = make_workers(spec_);
    if (coordinator_) coordinator_->await_workers();
}

std::string CampaignRun::backend() const {
    if (!coordinator_) return own_.backend;
    std::map<std::string, unsigned> counts{{own_.backend, 1}};
    for (const auto& rank : coordinator_->other_ranks()) ++counts[rank.backend];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [name, count] : counts) kinds.push_back(fmt::format("{} x {}", count, name));
    return fmt::format("{} ranks: {}", rank_count(), fmt::join(kinds, "; "));
}

const campaign::RunProgress& CampaignRun::resume(driver::WorkList& work) {
    struct Interrupted {};
    if (!writer_) return earlier_;
    try {
        const campaign::StoredRun stored = writer_->resume([&](const driver::SpanHits& found) {
            if (stop()) throw Interrupted();
            work.finish({found});
        });
        earlier_ = stored.progress;
        recorder_.emplace(*writer_, earlier_);
        if (stored.damaged) {
            fmt::print(stderr, "{} was damaged. What is sound has been kept, and the rest is done again.\n",
                       options_.out->string());
        }
    } catch (const Interrupted&) {
        writer_.reset();  // nothing more is done, so the directory stays as it is
    }
    return earlier_;
}

void CampaignRun::drive(driver::WorkList& work,
                        const std::function<void(campaign::RunProgress&, double)>& describe) {
    const auto start = std::chrono::steady_clock::now();
    if (options_.seconds) alarm_.set(*options_.seconds);
    const auto keep = [&](const driver::SpanHits& fresh) {
        if (recorder_) recorder_->add(fresh);
    };
    const auto tick = [&](double size_done) {
        const double seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        progress_ = {earlier_.seconds + seconds, size_done > 0 ? size_done / seconds : earlier_.rate};
        describe(progress_, size_done);
        if (recorder_) recorder_->set_progress(progress_);
    };
    own_pieces_ =
        driver::drive(work, own_.workers, stop(), {keep, tick, coordinator_ ? &*coordinator_ : nullptr});
    if (recorder_) recorder_->close();
}

int CampaignRun::exit_status() const {
    if (StopOnSignal::exit_status() != 0) return StopOnSignal::exit_status();
    return coordinator_ && coordinator_->is_signalled() ? 128 + SIGTERM : 0;
}

Json CampaignRun::summary() const {
    Json keys = {{"seconds", progress_.seconds}, {"backend", backend()}};
    if (!coordinator_) return keys;
    keys["ranks"].push_back({{"backend", own_.backend}, {"pieces", own_pieces_}});
    for (const auto& rank : coordinator_->other_ranks())
        keys["ranks"].push_back({{"backend", rank.backend}, {"pieces", rank.pieces}});
    return keys;
}

}  // namespace isoforge::cli
