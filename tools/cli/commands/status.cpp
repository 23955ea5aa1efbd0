#include <cmath>

#include "host/finder/campaign/summary.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"

namespace isoforge::cli {
namespace {

const char* state_of(const campaign::RunSummary& run) {
    if (run.damaged) return "damaged";
    if (run.complete) return "complete";
    return run.running ? "running" : "stopped";
}

Cell shown_as(double value, const std::string& text) {
    if (!std::isfinite(value)) return {};
    Cell cell(value);
    cell.text = text;
    return cell;
}

Cell duration_cell(double seconds) { return shown_as(seconds, seconds == 0 ? "-" : duration_text(seconds)); }

class StatusCommand : public Command {
public:
    void declare(Options& options) override {
        options.texts("DIR", "PATH", directories_, "The --out of searches or hunts, which may be running");
        options.allow_csv();
    }

    int run(Format format) override {
        if (directories_.empty()) throw InputError("give a run directory");
        Table table("", {{"directory", "directory"},
                         {"state", "state"},
                         {"share_done", "done"},
                         {"hits", "hits"},
                         {"rate", "a second"},
                         {"seconds", "time spent"},
                         {"seconds_left", "time left"},
                         {"job", "job"}});
        // One run that has not started yet, or cannot be read, should not hide the others of a job array.
        int status = done;
        std::size_t rows = 0;
        for (const std::string& directory : directories_) {
            try {
                table.add(row_of(campaign::summarize(directory)));
                ++rows;
            } catch (const InputError& error) {
                fmt::print(stderr, "isoforge: {}\n", error.what());
                status = bad_input;
            } catch (const std::runtime_error& error) {
                fmt::print(stderr, "isoforge: {}\n", error.what());
                status = std::max<int>(status, failure);
            }
        }
        if (rows > 0) table.print(format);
        return status;
    }

private:
    static std::vector<Cell> row_of(const campaign::RunSummary& run) {
        const campaign::RunProgress& progress = run.progress;
        return {run.directory.string(),
                state_of(run),
                shown_as(progress.share, fmt::format("{:.1f}%", std::floor(1000 * progress.share) / 10)),
                run.hits,
                Cell(progress.rate, "{:.2e}"),
                duration_cell(progress.seconds),
                duration_cell(progress.seconds_left),
                run.spec.description()};
    }

    std::vector<std::string> directories_;
};

const Registration<StatusCommand> status_command("status", "Show how far a search or a hunt has come",
                                                 "isoforge status run");

}  // namespace
}  // namespace isoforge::cli
