#include "tools/cli/search/sitting.hpp"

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

// A rank that is left without a GPU takes the CPU, or under --backend cuda shares one.
Hardware share_of(const Hardware& all, Backend backend, campaign::Transport& transport) {
    std::vector<std::string> names(all.gpus.size());
    std::ranges::transform(all.gpus, names.begin(), &gpu::DeviceInfo::uuid);
    const campaign::Allotment allotment = campaign::share_node(transport, names);
    Hardware own{{}, std::clamp<unsigned>(allotment.cores, 1, all.threads)};
    for (const std::size_t index : allotment.gpus) own.gpus.push_back(all.gpus[index]);
    if (own.gpus.empty() && backend == Backend::cuda)
        own.gpus = {all.gpus[transport.rank() % all.gpus.size()]};
    return own;
}

std::uint64_t seed_for(const SittingOptions& options) {
    if (options.seed) return *options.seed;
    if (const auto stored = options.out ? campaign::stored_job(*options.out) : std::nullopt)
        return stored->seed;
    std::random_device entropy;
    return std::uint64_t{entropy()} << 21 ^ entropy();  // 53 bits survive JSON
}

}  // namespace

void SittingOptions::declare(Options& options) {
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

bool Sitting::hold(const SittingOptions& options, const campaign::Job& job, const CrewMaker& make_crew,
                   const std::function<void(Sitting&)>& lead) {
    Hardware hardware{choose_gpus(options.backend), options.allowed_threads};
    const std::unique_ptr<campaign::Transport> transport = campaign::join_ranks();
    if (transport) hardware = share_of(hardware, options.backend, *transport);
    const auto make_own_crew = [&](const campaign::Job& agreed) {
        return make_crew(agreed, hardware.gpus, options.threads != 0 ? options.threads : hardware.threads);
    };

    const StopOnSignal signals;
    if (transport && transport->rank() != 0) {
        campaign::assist(*transport, job, make_own_crew, StopOnSignal::flag());
        return false;
    }
    Sitting sitting(options, job, transport.get());
    sitting.coordinator_.enlist(sitting.job_, make_own_crew);
    lead(sitting);
    return true;
}

Sitting::Sitting(const SittingOptions& options, campaign::Job job, campaign::Transport* transport)
    : options_(options), job_(std::move(job)), coordinator_(transport, StopOnSignal::flag()) {
    if (job_.kind == campaign::Job::hunt) job_.seed = seed_for(options);
    if (!options.out) return;
    std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files then reads as a full disk does
    recorder_.emplace(*options.out, job_, earlier_);
    if (earlier_.damaged) {
        fmt::print(stderr, "{} was damaged. What is sound has been kept, and the rest is done again.\n",
                   options.out->string());
    }
}

std::string Sitting::backend() const {
    const auto& ranks = coordinator_.ranks();
    if (ranks.size() == 1) return ranks[0].backend;
    std::map<std::string, unsigned> counts;
    for (const auto& rank : ranks) ++counts[rank.backend];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [name, count] : counts) kinds.push_back(fmt::format("{} x {}", count, name));
    return fmt::format("{} ranks: {}", ranks.size(), fmt::join(kinds, "; "));
}

void Sitting::run(campaign::Agenda& agenda, const std::function<void(campaign::Note&, double)>& describe) {
    const auto start = std::chrono::steady_clock::now();
    const auto keep = [&](const campaign::Result& fresh) {
        if (recorder_) recorder_->add(fresh);
    };
    const auto tick = [&](double size_done) {
        const double seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        note_ = {earlier_.note.seconds + seconds, size_done > 0 ? size_done / seconds : earlier_.note.rate};
        describe(note_, size_done);
        if (recorder_) recorder_->set_note(note_);
        return !options_.seconds || seconds < *options_.seconds;
    };
    coordinator_.run(agenda, {keep, tick});
    if (recorder_) recorder_->close();
}

int Sitting::exit_status() const {
    if (!coordinator_.is_signalled()) return 0;
    return StopOnSignal::exit_status() != 0 ? StopOnSignal::exit_status() : 128 + SIGTERM;
}

Json Sitting::summary() const {
    Json keys = {{"seconds", note_.seconds}, {"backend", backend()}};
    if (coordinator_.ranks().size() == 1) return keys;
    for (const auto& rank : coordinator_.ranks())
        keys["ranks"].push_back({{"backend", rank.backend}, {"pieces", rank.tasks}});
    return keys;
}

}  // namespace isoforge::cli
