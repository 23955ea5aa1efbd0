// What a kind of search gives the driver: a list of its work, and workers that do it.
#pragma once

#include <functional>
#include <optional>

#include "host/finder/driver/alarm.hpp"
#include "host/finder/driver/coverage.hpp"
#include "host/finder/driver/pace.hpp"

namespace isoforge::driver {

// It is all bytes, so that it can go to another machine.
struct Assignment {
    std::string what;  // only its work list and its workers know what this means
    double size = 0;   // in candidates, or in rounds; zero leaves it out of the rates
};

struct WorkResult {
    SpanHits found;
    bool is_final = true;  // else its hits need a test, which the work list hands out in turn
};

// One thread's back end.
struct Worker {
    double expected_rate;
    // Returns nothing if it was stopped.
    std::function<std::optional<WorkResult>(const Assignment& assignment, const StopFlag& stop)> run;
};

using Workers = std::vector<Worker>;

using SpanVisitor = std::function<void(const SpanHits& found)>;

// What is done and what is still to do. One thread uses it.
class WorkList {
public:
    virtual ~WorkList() = default;

    // The next assignment for one of so many workers. Without one, that worker ends.
    virtual std::optional<Assignment> take(SizeRange wanted, std::size_t workers) = 0;

    // Whether the assignments under way are no longer needed.
    virtual bool is_over() const { return false; }

    // Takes a result of this start or of an earlier one. What is final and new in it goes to `keep` first.
    void finish(WorkResult result, const SpanVisitor& keep = {}) {
        if (!result.is_final) return queue_tests(result.found);
        for (const SpanHits& fresh : done_.admit(std::move(result.found))) {
            if (keep) keep(fresh);
            accept(fresh);
        }
    }

protected:
    const Coverage& done() const { return done_; }

private:
    virtual void accept(const SpanHits& fresh) = 0;
    virtual void queue_tests(const SpanHits& /*untested*/) {
        throw std::logic_error("a result is not final");
    }

    Coverage done_;
};

}  // namespace isoforge::driver
