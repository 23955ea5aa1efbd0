#include <array>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <numeric>

#include "bench/support/timing.hpp"
#include "host/finder/campaign/cluster/coordinator.hpp"
#include "host/finder/campaign/cluster/launcher.hpp"
#include "host/finder/campaign/positions.hpp"
#include "host/finder/campaign/search_agenda.hpp"
#include "host/finder/campaign/store/recorder.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

namespace fs = std::filesystem;
using namespace campaign;
using namespace cli;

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

search::Space wide(unsigned smooth, unsigned max_bits = 479) {
    return search::make_space(search::odd_primes_up_to(smooth), 353, max_bits, 32);
}

// The last line that a shell command prints, which finds our programs in $BIN and a new folder in $SCRATCH.
std::string last_line_of(const std::string& command) {
    std::FILE* const pipe = popen(command.c_str(), "r");
    std::array<char, 1 << 16> line{};
    while (pipe != nullptr && std::fgets(line.data(), line.size(), pipe) != nullptr) {
    }
    if (pipe == nullptr || pclose(pipe) != 0) throw std::runtime_error("this failed: " + command);
    return line.data();
}

// Hands out pieces of one size, however fast they come back.
class EvenAgenda final : public Agenda {
public:
    EvenAgenda(Agenda& inner, double size) : inner_(inner), size_(size) {}

    std::optional<Task> take(Appetite, std::size_t workers) override {
        return inner_.take({size_, size_}, workers);
    }
    bool is_over() const override { return false; }

private:
    void accept(const Result& fresh) override { inner_.finish(fresh); }

    Agenda& inner_;
    double size_;
};

// Runs a search on this thread's coordinator, and records it if there is a directory.
void conduct(
    const Job& job, const campaign::CrewMaker& make_crew, Coordinator& coordinator,
    const std::optional<fs::path>& directory, std::optional<double> piece_size = {},
    const std::function<bool()>& goes_on = [] { return true; }) {
    StoredRun earlier;
    std::optional<Recorder> recorder;
    if (directory) recorder.emplace(*directory, job, earlier);
    const search::Estimator estimator(job.goal.space);
    SearchAgenda agenda(estimator, job.shard, {});
    coordinator.enlist(job, make_crew);
    const auto keep = [&](const Result& fresh) {
        if (recorder) recorder->add(fresh);
    };
    EvenAgenda even(agenda, piece_size.value_or(0));
    coordinator.run(piece_size ? static_cast<Agenda&>(even) : agenda,
                    {keep, [&](double) { return goes_on(); }});
    if (recorder) recorder->close();
}

// The processor time of a search, and the part of it that the searching threads took.
struct Effort {
    double seconds, processor, searching;
};

Effort search_effort(const Job& job, unsigned threads, const std::optional<fs::path>& directory) {
    const search::Searchers searchers = search::cpu_searchers(search::Method::sieve, threads);
    std::vector<double> searching(threads);
    const auto make_crew = [&](const Job&) {
        Workers workers = search_workers(job.goal.space, searchers);
        for (unsigned i = 0; i < threads; ++i) {
            workers[i].run = [&spent = searching[i], run = workers[i].run](const Task& task,
                                                                           const StopFlag& stop) {
                std::optional<Result> result;
                spent += thread_seconds_of([&] { result = run(task, stop); });
                return result;
            };
        }
        return Crew{workers, ""};
    };
    Coordinator coordinator(nullptr, never);
    const double start = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    const double seconds = seconds_of([&] { conduct(job, make_crew, coordinator, directory); });
    return {seconds, processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - start,
            std::accumulate(searching.begin(), searching.end(), 0.0)};
}

// The processor time of each shard. They take turns, piece by piece, so that the machine's moods touch all
// alike.
std::vector<double> shard_seconds(const search::Estimator& estimator, unsigned count) {
    const search::Searchers searchers = search::cpu_searchers(search::Method::sieve, 1);
    const Worker worker = search_workers(estimator.space(), searchers).front();
    std::deque<SearchAgenda> agendas;
    for (unsigned i = 1; i <= count; ++i)
        agendas.emplace_back(estimator, Shard{i, count}, std::vector<Result>());
    std::vector<search::Pace> paces(count, search::Pace(worker.expected_rate));
    std::vector<double> seconds(count);
    for (bool any = true; std::exchange(any, false);) {
        for (unsigned i = 0; i < count; ++i) {
            const std::optional<Task> task = agendas[i].take(paces[i].appetite(), 1);
            if (!task) continue;
            const double spent = thread_seconds_of([&] { worker.run(*task, never); });
            paces[i].record(task->size, spent);
            seconds[i] += spent;
            any = true;
        }
    }
    return seconds;
}

// Searches nothing: it answers at once, with made-up hits.
Worker stand_in(const search::Space& space, unsigned hits) {
    return {1e13, [&space, hits](const Task& task, const StopFlag&) {
                Result result{span_of(space, region_of(space, task)), {}};
                for (unsigned i = 0; i < hits; ++i)
                    result.hits.push_back(result.span.first + ByteWriter().fixed(i, 2).bytes);
                return std::optional(result);
            }};
}

// Under mpirun: rank 0 hands out and records, and searches nothing itself.
void hand_out(Transport& transport, unsigned hits, const fs::path& directory) {
    constexpr unsigned stand_ins = 64;
    constexpr double gpu_piece = 1e12;
    constexpr std::chrono::seconds duration(2);
    const Job job = Job::search_of(wide(53));
    const auto make_crew = [&](const Job&) {
        return Crew{Workers(transport.rank() == 0 ? 0 : stand_ins, stand_in(job.goal.space, hits)), ""};
    };
    if (transport.rank() != 0) return assist(transport, job, make_crew, never);
    Coordinator coordinator(&transport, never);
    const auto end = std::chrono::steady_clock::now() + duration;
    const double seconds = seconds_of([&] {
        conduct(job, make_crew, coordinator, directory, gpu_piece,
                [&] { return std::chrono::steady_clock::now() < end; });
    });
    fmt::print("{}\n", coordinator.ranks().at(1).tasks / seconds);
}

class CampaignSuite : public Command {
public:
    void declare(Options& options) override {
        options.choice("--part", part_,
                       {{"recording", &CampaignSuite::measure_recording},
                        {"ranks", &CampaignSuite::measure_ranks},
                        {"shards", &CampaignSuite::measure_shards},
                        {"resuming", &CampaignSuite::measure_resuming},
                        {"handing-out", &CampaignSuite::measure_handing_out}},
                       "What to measure (default: all)");
        options.number("--runs", runs_, 1, 100,
                       "Runs of each search, of which the fastest counts (default: 2)");
        options.number("--smooth", smooth_, 17, 53,
                       "The bound of the space that is cut into shards (default: 19)");
        options.text("--dir", "PATH", parent_, "Where to record (default: the temporary directory)");
    }

    int run(Format format) override {
        if (const auto transport = join_ranks()) {
            const char* const hits = std::getenv("HITS");
            if (hits == nullptr) throw InputError("this suite starts mpirun itself; run it without");
            hand_out(*transport, std::stoul(hits), parent_ / "run");
            return done;
        }
        std::string name = parent_ / "isoforge-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
        scratch_ = name;
        const std::shared_ptr<void> remover(nullptr, [&](void*) { fs::remove_all(scratch_); });
        setenv("SCRATCH", scratch_.c_str(), 1);
        setenv("BIN", fs::read_symlink("/proc/self/exe").parent_path().c_str(), 1);
        for (const Part part : {&CampaignSuite::measure_recording, &CampaignSuite::measure_ranks,
                                &CampaignSuite::measure_shards, &CampaignSuite::measure_resuming,
                                &CampaignSuite::measure_handing_out}) {
            if (part_ == nullptr || part_ == part) (this->*part)();
            fs::remove_all(scratch_ / "run");
        }
        figures_.print(format);
        return done;
    }

private:
    using Part = void (CampaignSuite::*)();

    static constexpr const char* mpirun = "mpirun --allow-run-as-root --oversubscribe --bind-to none -np 2";

    // The clock shows noise of several percent on a shared machine. The second figure does not.
    void measure_recording() {
        const Job job = Job::search_of(wide(19, 430));
        std::array<Effort, 2> best{{{1e9, 0, 0}, {1e9, 0, 0}}};
        for (int run = 0; run < 2 * runs_; ++run) {
            fs::remove_all(scratch_ / "run");
            const Effort effort =
                search_effort(job, 2, run % 2 == 0 ? std::nullopt : std::optional(scratch_ / "run"));
            if (effort.seconds < best[run % 2].seconds) best[run % 2] = effort;
        }
        figures_.add({"rate with recording over the rate without", best[0].seconds / best[1].seconds});
        figures_.add({"processor time outside the search, without recording, %",
                      100 * (1 - best[0].searching / best[0].processor)});
        figures_.add({"processor time outside the search, with recording, %",
                      100 * (1 - best[1].searching / best[1].processor)});
    }

    void measure_ranks() {
        if (!has_mpi()) return;
        std::array<double, 2> best{1e9, 1e9};
        for (int run = 0; run < 2 * runs_; ++run) {
            const std::string summary = last_line_of(fmt::format(
                R"({} "$BIN/isoforge" search --smooth 19 --bits 353:430 --backend cpu --json --threads {} 2>/dev/null)",
                run % 2 == 0 ? "" : mpirun, run % 2 == 0 ? 2 : 1));
            best[run % 2] = std::min(best[run % 2], Json::parse(summary)["seconds"].get<double>());
        }
        figures_.add({"rate of two ranks over that of two threads", best[0] / best[1]});
    }

    void measure_shards() {
        constexpr unsigned count = 64;
        const std::vector<double> seconds = shard_seconds(search::Estimator(wide(smooth_)), count);
        const double mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / count;
        figures_.add({"processor seconds of the mean of 64 shards", mean});
        figures_.add({"the heaviest shard over the mean", std::ranges::max(seconds) / mean});
        figures_.add({"the lightest shard over the mean", std::ranges::min(seconds) / mean});
    }

    void measure_resuming() {
        const std::string command =
            R"("$BIN/isoforge" search --smooth 13 --bits 353:535 --word 16 --backend cpu --out "$SCRATCH/run" 2>/dev/null)";
        figures_.add({"hits of the run that is resumed",
                      Json::parse(last_line_of(command + " --json"))["hits"].get<int>()});
        figures_.add({"bytes on disk", fs::file_size(scratch_ / "run/run.sqlite")});
        for (const std::string format : {"--json", "--csv", ""}) {
            figures_.add(
                {"seconds to resume it and print " +
                     (format.empty() ? "the best moduli" : "all with " + format),
                 seconds_of([&] { last_line_of(fmt::format("{} {} >/dev/null", command, format)); })});
        }
    }

    void measure_handing_out() {
        if (!has_mpi()) return;
        for (const unsigned hits : {0, 1000}) {
            fs::remove_all(scratch_ / "run");
            const double pieces = std::stod(last_line_of(
                fmt::format(R"(HITS={} {} "$BIN/isoforge-bench" campaign --dir "$SCRATCH")", hits, mpirun)));
            figures_.add({hits == 0 ? "pieces a second that rank 0 hands out and records"
                                    : "hits a second that it records, at 1,000 a piece",
                          pieces * std::max(hits, 1U)});
        }
    }

    static bool has_mpi() {
        if (std::system(
                fmt::format(R"({} "$BIN/isoforge" search --smooth 3 --bits 1:9 >/dev/null 2>&1)", mpirun)
                    .c_str()) == 0)
            return true;
        fmt::print(stderr, "isoforge does not run under mpirun here, so that figure is left out\n");
        return false;
    }

    Part part_ = nullptr;
    int runs_ = 2;
    unsigned smooth_ = 19;
    fs::path parent_ = fs::temp_directory_path();
    fs::path scratch_;
    Table figures_{"Campaign figures", {{"figure", "figure"}, {"value", "value"}}};
};

const Registration<CampaignSuite> registration("campaign", "What recording, shards and MPI cost a search",
                                               "isoforge-bench campaign --part shards");

}  // namespace
}  // namespace isoforge::bench
