#include "host/finder/hunt/run.hpp"

#include "host/finder/driver/driver.hpp"
#include "host/finder/hunt/work_list.hpp"

namespace isoforge::hunt {

HuntOutcome run_hunt(const Goal& goal, const Hunters& hunters, HuntLimits limits,
                     const driver::StopFlag& stop, const HitListener& on_hit) {
    Reporter reporter(goal, hunters.front()->tries_a_round(), limits.hits, on_hit);
    const auto start = std::chrono::steady_clock::now();
    const driver::Alarm alarm(stop, limits.seconds);
    HuntWorkList work(reporter, alarm.flag());
    driver::drive(work, workers_for(goal, hunters), alarm.flag());
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    return {reporter.tally(spent.count()),
            reporter.ending().value_or(stop ? Ending::stopped : Ending::out_of_time)};
}

}  // namespace isoforge::hunt
