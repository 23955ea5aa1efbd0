#include <sys/resource.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <numeric>

#include "bench/support/scratch_shell.hpp"
#include "bench/support/timing.hpp"
#include "host/finder/campaign/cluster/coordinator.hpp"
#include "host/finder/campaign/cluster/launcher.hpp"
#include "host/finder/campaign/cluster/worker_rank.hpp"
#include "host/finder/campaign/store/recorder.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "host/finder/search/work_list.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

namespace fs = std::filesystem;
using campaign::RunSpec;
using driver::Assignment;
using driver::StopFlag;

const StopFlag never = false;

double processor_seconds(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

template <class Work>
double thread_seconds_of(Work work) {
    const double start = processor_seconds(CLOCK_THREAD_CPUTIME_ID);
    work();
    return processor_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
}

search::Space campaign_space(unsigned smooth, unsigned max_bits = 479) {
    return search::make_space(search::odd_primes_up_to(smooth), 353, max_bits, 32);
}

// Drives a search as the command does, and records it if there is a directory.
void drive_recorded(const RunSpec& spec, driver::WorkList& work, const driver::Workers& workers,
                    const std::optional<fs::path>& directory, const StopFlag& stop = never,
                    driver::RemoteWorkers* remote = nullptr) {
    std::optional<campaign::RunWriter> writer;
    std::optional<campaign::Recorder> recorder;
    if (directory) {
        writer.emplace(*directory, spec);
        recorder.emplace(*writer, writer->resume([](const driver::SpanHits&) {}).progress);
    }
    const auto keep = [&](const driver::SpanHits& fresh) {
        if (recorder) recorder->add(fresh);
    };
    driver::drive(work, workers, stop, {keep, {}, remote});
    if (recorder) recorder->close();
}

// The processor time of a search, and the part of it that the searching threads took.
struct SearchTimes {
    double seconds, processor, searching;
};

SearchTimes time_search(const RunSpec& spec, unsigned threads, const std::optional<fs::path>& directory) {
    const search::Searchers searchers = search::cpu_searchers(search::Method::sieve, threads);
    std::vector<double> searching(threads);
    driver::Workers workers = search::workers_for(spec.goal.space, searchers);
    for (unsigned i = 0; i < threads; ++i) {
        workers[i].run = [&spent = searching[i], run = workers[i].run](const Assignment& assignment,
                                                                       const StopFlag& stop) {
            std::optional<driver::WorkResult> result;
            spent += thread_seconds_of([&] { result = run(assignment, stop); });
            return result;
        };
    }
    const double start = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    const double seconds = seconds_of([&] {
        const search::Estimator estimator(spec.goal.space);
        search::SearchWorkList work(estimator, spec.shard);
        drive_recorded(spec, work, workers, directory);
    });
    return {seconds, processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - start,
            std::accumulate(searching.begin(), searching.end(), 0.0)};
}

// The processor time of each shard. They take turns, piece by piece, so that the machine's moods touch all
// alike.
std::vector<double> shard_seconds(const search::Estimator& estimator, unsigned count) {
    const search::Searchers searchers = search::cpu_searchers(search::Method::sieve, 1);
    const driver::Worker worker = search::workers_for(estimator.space(), searchers).front();
    std::deque<search::SearchWorkList> shards;
    for (unsigned i = 1; i <= count; ++i) shards.emplace_back(estimator, search::Shard{i, count});
    std::vector<driver::Pace> paces(count, driver::Pace(worker.expected_rate));
    std::vector<double> seconds(count);
    for (bool any = true; std::exchange(any, false);) {
        for (unsigned i = 0; i < count; ++i) {
            const std::optional<Assignment> piece = shards[i].take(paces[i].wanted(), 1);
            if (!piece) continue;
            const double spent = thread_seconds_of([&] { worker.run(*piece, never); });
            paces[i].record(piece->size, spent);
            seconds[i] += spent;
            any = true;
        }
    }
    return seconds;
}

// One stream of an H100 at its projected peak, and what such a piece holds in the paper's campaign.
constexpr double gpu_piece = 4e12;
constexpr unsigned hits_a_gpu_piece = 10'800;

// Hands out a GPU's pieces, however fast they come back, until it has so many hits.
class GpuPieces final : public search::SearchWorkList {
public:
    GpuPieces(const search::Estimator& estimator, std::size_t hits)
        : SearchWorkList(estimator, {}), hits_(hits) {}

    std::optional<Assignment> take(driver::SizeRange /*wanted*/, std::size_t workers) override {
        return SearchWorkList::take({gpu_piece, gpu_piece}, workers);
    }
    bool is_over() const override { return hits_ > 0 && hit_count() >= hits_; }

private:
    std::size_t hits_;
};

// Searches nothing: it answers at once, with made-up hits that differ in their exponents of 3 and 5.
driver::Worker stand_in(const search::Space& space, unsigned hits) {
    return {1e13, [&space, hits](const Assignment& piece, const StopFlag&) {
                driver::WorkResult result{{span_of(space, search::region_of(piece)), {}}};
                driver::Position hit = result.found.span.first;
                for (unsigned i = 0; i < hits; ++i) {
                    hit[hit.size() - 3] = static_cast<char>(i / 128);
                    hit[hit.size() - 1] = static_cast<char>(i % 128);
                    result.found.hits.push_back(hit);
                }
                return std::optional(std::move(result));
            }};
}

// Under mpirun: rank 0 hands out and records, and searches nothing itself. Without hits, it stops after 2 s.
void hand_out(campaign::Transport& transport, std::size_t hits, const fs::path& directory) {
    constexpr unsigned streams_of_64_gpus = 256;
    const RunSpec spec = RunSpec::search_of(campaign_space(53));
    if (transport.rank() != 0) {
        const driver::Workers workers(streams_of_64_gpus,
                                      stand_in(spec.goal.space, hits > 0 ? hits_a_gpu_piece : 0));
        return work_for_rank_0(
            transport, spec, [&](const RunSpec&) { return campaign::RankWorkers{workers, ""}; }, never);
    }
    campaign::Coordinator coordinator(transport, never);
    coordinator.brief(spec);
    coordinator.await_workers();
    const search::Estimator estimator(spec.goal.space);
    GpuPieces work(estimator, hits);
    const driver::Alarm alarm(never, hits > 0 ? driver::no_time_limit : 2);
    const double start = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    double driving = 0;
    const double seconds = seconds_of([&] {
        driving =
            thread_seconds_of([&] { drive_recorded(spec, work, {}, directory, alarm.flag(), &coordinator); });
    });
    const double recording = processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - start - driving;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    cli::print_line({{"pieces", coordinator.other_ranks().at(0).pieces},
                     {"hits", work.hit_count()},
                     {"seconds", seconds},
                     {"driving_seconds", driving},
                     {"recording_seconds", recording},
                     {"megabytes", usage.ru_maxrss / 1024}});
}

class CampaignSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.choice("--part", part_,
                       {{"handing-out", &CampaignSuite::measure_handing_out},
                        {"memory", &CampaignSuite::measure_memory},
                        {"recording", &CampaignSuite::measure_recording},
                        {"ranks", &CampaignSuite::measure_ranks},
                        {"shards", &CampaignSuite::measure_shards},
                        {"resuming", &CampaignSuite::measure_resuming}},
                       "What to measure (default: all)");
        options.number("--hits", hits_, 1, 1'000'000'000,
                       "That rank 0 records, at 31 bytes each on the disk (default: 20 million)");
        options.number("--runs", runs_, 1, 100,
                       "Runs of each search, of which the fastest counts (default: 2)");
        options.number("--smooth", smooth_, 17, 53,
                       "The bound of the space that is cut into shards (default: 19)");
        options.text("--dir", "PATH", parent_, "Where to record (default: the temporary directory)");
    }

    int run(cli::Format format) override {
        if (const auto transport = campaign::join_ranks()) {
            const char* const hits = std::getenv("HITS");
            if (hits == nullptr) throw InputError("this suite starts mpirun itself; run it without");
            hand_out(*transport, std::stoul(hits), "run");
            return cli::done;
        }
        for (const Part part : {&CampaignSuite::measure_handing_out, &CampaignSuite::measure_memory,
                                &CampaignSuite::measure_recording, &CampaignSuite::measure_ranks,
                                &CampaignSuite::measure_shards, &CampaignSuite::measure_resuming}) {
            if (part_ == nullptr || part_ == part) (this->*part)(ScratchShell(parent_));
        }
        figures_.print(format);
        return cli::done;
    }

private:
    using Part = void (CampaignSuite::*)(const ScratchShell& shell);

    static constexpr const char* mpirun = "mpirun --allow-run-as-root --oversubscribe --bind-to none -np 2";
    static constexpr const char* status_command = R"("$BIN/isoforge" status --json run)";

    // The clock shows noise of several percent on a shared machine. The second figure does not.
    void measure_recording(const ScratchShell& shell) {
        const RunSpec spec = RunSpec::search_of(campaign_space(19, 430));
        std::array<SearchTimes, 2> best{{{1e9, 0, 0}, {1e9, 0, 0}}};
        for (int run = 0; run < 2 * runs_; ++run) {
            fs::remove_all(shell / "run");
            const SearchTimes times =
                time_search(spec, 2, run % 2 == 0 ? std::nullopt : std::optional(shell / "run"));
            if (times.seconds < best[run % 2].seconds) best[run % 2] = times;
        }
        figures_.add({"rate with recording over the rate without", best[0].seconds / best[1].seconds});
        figures_.add({"processor time outside the search, without recording, %",
                      100 * (1 - best[0].searching / best[0].processor)});
        figures_.add({"processor time outside the search, with recording, %",
                      100 * (1 - best[1].searching / best[1].processor)});
    }

    void measure_ranks(const ScratchShell& shell) {
        if (!has_mpi(shell)) return;
        std::array<double, 2> best{1e9, 1e9};
        for (int run = 0; run < 2 * runs_; ++run) {
            const std::string summary =
                shell
                    .run(fmt::format(
                        R"({} "$BIN/isoforge" search --smooth 19 --bits 353:430 --backend cpu --json --threads {} 2>/dev/null)",
                        run % 2 == 0 ? "" : mpirun, run % 2 == 0 ? 2 : 1))
                    .last_line;
            best[run % 2] = std::min(best[run % 2], cli::Json::parse(summary)["seconds"].get<double>());
        }
        figures_.add({"rate of two ranks over that of two threads", best[0] / best[1]});
    }

    void measure_shards(const ScratchShell& /*shell*/) {
        constexpr unsigned count = 64;
        const std::vector<double> seconds = shard_seconds(search::Estimator(campaign_space(smooth_)), count);
        const double mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / count;
        figures_.add({"processor seconds of the mean of 64 shards", mean});
        figures_.add({"the heaviest shard over the mean", std::ranges::max(seconds) / mean});
        figures_.add({"the lightest shard over the mean", std::ranges::min(seconds) / mean});
    }

    void measure_resuming(const ScratchShell& shell) {
        const std::string command =
            R"("$BIN/isoforge" search --smooth 13 --bits 353:535 --word 16 --backend cpu --out run >/dev/null 2>&1)";
        shell.run(command + " --json");
        figures_.add({"hits of the run that is resumed",
                      cli::Json::parse(shell.run(status_command).last_line)["hits"].get<int>()});
        figures_.add({"bytes on disk", fs::file_size(shell / "run/run.sqlite")});
        for (const std::string format : {"--json", "--csv", ""}) {
            figures_.add({"seconds to resume it and print " +
                              (format.empty() ? "the best moduli" : "all with " + format),
                          seconds_of([&] { shell.run(fmt::format("{} {}", command, format)); })});
        }
    }

    void measure_handing_out(const ScratchShell& shell) {
        if (!has_mpi(shell)) return;
        const cli::Json idle = record(shell, 0);
        figures_.add({"pieces a second that rank 0 hands out and records",
                      idle["pieces"].get<double>() / idle["seconds"].get<double>()});
        figures_.add({"pieces in a second of its processor time",
                      idle["pieces"].get<double>() /
                          (idle["driving_seconds"].get<double>() + idle["recording_seconds"].get<double>())});
        const cli::Json busy = record(shell, hits_);
        const double hits = busy["hits"];
        figures_.add({"hits a second that it records", hits / busy["seconds"].get<double>()});
        figures_.add({"hits that it records in a processor second of its busier thread",
                      hits / std::max(busy["driving_seconds"].get<double>(),
                                      busy["recording_seconds"].get<double>())});
    }

    void measure_memory(const ScratchShell& shell) {
        if (!has_mpi(shell)) return;
        figures_.add({"peak MB of rank 0", record(shell, hits_)["megabytes"].get<long>()});
        const ScratchShell::Ran status = shell.run(status_command);
        figures_.add({"peak MB of status", status.peak_megabytes});
        figures_.add(
            {"peak MB of merge --csv",
             shell.run(R"("$BIN/isoforge" merge --partial --csv run >/dev/null 2>&1)").peak_megabytes});
        figures_.add({"hits of that run", cli::Json::parse(status.last_line)["hits"].get<long>()});
    }

    static cli::Json record(const ScratchShell& shell, std::size_t hits) {
        fs::remove_all(shell / "run");
        return cli::Json::parse(
            shell.run(fmt::format(R"(HITS={} {} "$BIN/isoforge-bench" campaign)", hits, mpirun)).last_line);
    }

    static bool has_mpi(const ScratchShell& shell) {
        if (shell.attempt(fmt::format(R"({} "$BIN/isoforge" search --smooth 3 --bits 1:9 2>&1)", mpirun))
                .succeeded)
            return true;
        fmt::print(stderr, "isoforge does not run under mpirun here, so that figure is left out\n");
        return false;
    }

    Part part_ = nullptr;
    int runs_ = 2;
    std::size_t hits_ = 20'000'000;
    unsigned smooth_ = 19;
    fs::path parent_ = fs::temp_directory_path();
    cli::Table figures_{"Campaign figures", {{"figure", "figure"}, {"value", "value"}}};
};

const cli::Registration<CampaignSuite> campaign_suite("campaign",
                                                      "What recording, shards and MPI cost a search",
                                                      "isoforge-bench campaign --part shards");

}  // namespace
}  // namespace isoforge::bench
