#pragma once

#include <functional>
#include <optional>

#include "host/finder/campaign/coverage.hpp"
#include "host/finder/search/pace.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::campaign {

using search::Appetite;
using search::StopFlag;

struct Task {
    std::string what;  // a region, or a run of rounds
    double size = 0;   // in candidates, or in rounds
};

// One thread's back end.
struct Worker {
    double expected_rate;
    // Returns nothing if it was stopped.
    std::function<std::optional<Result>(const Task& task, const StopFlag& stop)> run;
};

using Workers = std::vector<Worker>;

// What is done and what is still to do, in a search or a hunt. One thread uses it.
class Agenda {
public:
    virtual ~Agenda() = default;

    // The next task for one of so many workers, or nothing if all have been handed out.
    virtual std::optional<Task> take(Appetite appetite, std::size_t workers) = 0;

    // Whether the tasks under way are no longer needed.
    virtual bool is_over() const = 0;

    // Takes the result of a task or of an earlier run. What is new in it goes to `keep` first.
    void finish(Result result, const std::function<void(const Result&)>& keep = {}) {
        for (const Result& fresh : done_.admit(std::move(result))) {
            if (keep) keep(fresh);
            accept(fresh);
        }
    }

protected:
    const Coverage& done() const { return done_; }

private:
    virtual void accept(const Result& fresh) = 0;

    Coverage done_;
};

}  // namespace isoforge::campaign
