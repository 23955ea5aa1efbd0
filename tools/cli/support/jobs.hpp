// The frame of the computing commands: jobs in, and one JSON line out for each, in order.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "tools/cli/support/command.hpp"
#include "tools/cli/support/exit_on_signal.hpp"
#include "tools/cli/support/job.hpp"
#include "tools/cli/support/job_input.hpp"

namespace isoforge::cli {

class JobRunner {
public:
    using Solver = std::function<JsonObject(const Job&)>;

    // Adds the FILE argument, and an option for each key, which together give a single job. The value of such
    // an option is a list if it has commas, and may nest with brackets: 1,2 or [[1,2],[3,4]].
    void declare(Options& options, const std::vector<JobKey>& keys);

    // Answers every job, and returns the exit status.
    int run(const Solver& solve);

    // For a command that reads several jobs before it answers them. `take` gets each job. `answer_waiting` is
    // called whenever the input pauses or ends, so that a program that waits for an answer gets it.
    int gather(const std::function<void(Job)>& take, const std::function<void()>& answer_waiting);
    // Prints what `solve` returns, or {"error":…} if that throws. It throws only if it cannot print.
    void answer(const Job& job, const Solver& solve);

private:
    std::optional<Job> next(const std::function<void()>& on_pause = {});
    void warn_once(const Job& job, const std::string& warning);

    std::vector<KeySpellings> spellings_;
    std::string path_;
    JsonObject options_;
    std::optional<JobInput> input_;
    std::optional<JsonStream> stream_;
    std::optional<ExitOnSignal> exit_on_signal_;
    std::set<std::string> warnings_;
    ExitStatus status_ = done;
};

}  // namespace isoforge::cli
