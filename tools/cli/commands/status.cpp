#include <cmath>

#include "host/finder/campaign/survey.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"

namespace isoforge::cli {
namespace {

const char* state_of(const campaign::Survey& run) {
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
        // One run that has not started yet should not hide the others of a job array.
        int status = done;
        std::size_t rows = 0;
        for (const std::string& directory : directories_) {
            try {
                table.add(row_of(campaign::survey(directory)));
                ++rows;
            } catch (const InputError& error) {
                fmt::print(stderr, "isoforge: {}\n", error.what());
                status = bad_input;
            }
        }
        if (rows > 0) table.print(format);
        return status;
    }

private:
    static std::vector<Cell> row_of(const campaign::Survey& run) {
        const campaign::Note& note = run.note;
        return {run.directory.string(),
                state_of(run),
                shown_as(note.share, fmt::format("{:.1f}%", std::floor(1000 * note.share) / 10)),
                run.hits.size(),
                Cell(note.rate, "{:.2e}"),
                duration_cell(note.seconds),
                duration_cell(note.seconds_left),
                run.job.description()};
    }

    std::vector<std::string> directories_;
};

const Registration<StatusCommand> registration("status", "Show how far a search or a hunt has come",
                                               "isoforge status run");

}  // namespace
}  // namespace isoforge::cli
