// A hunt, as the driver sees it. With a two_power, one round can hold a minute of primality tests. So its
// findings come back untested, and go out again in short slices, which every worker shares and the store
// keeps one by one.
#pragma once

#include "host/finder/driver/work_list.hpp"
#include "host/finder/hunt/reporter.hpp"

namespace isoforge::hunt {

// The workers refer to the goal and the hunters.
driver::Workers workers_for(const Goal& goal, const Hunters& hunters);

// Gives the reporter the findings, earlier and new, in the order of their rounds, until `stop` is raised.
class HuntWorkList final : public driver::WorkList {
public:
    HuntWorkList(Reporter& reporter, const driver::StopFlag& stop) : reporter_(reporter), stop_(stop) {}

    std::optional<driver::Assignment> take(driver::SizeRange wanted, std::size_t workers) override;
    bool is_over() const override { return reporter_.ending().has_value(); }

    // The distinct hits that are finished but not reported, since work before them is not.
    std::uint64_t hits_held_back() const;

private:
    void accept(const driver::SpanHits& fresh) override;
    void queue_tests(const driver::SpanHits& untested) override;

    Reporter& reporter_;
    const driver::StopFlag& stop_;
    driver::Position reported_ = start_of_round(0), handed_out_ = reported_;  // all before these
    std::map<driver::Position, driver::SpanHits> untested_;
    std::map<driver::Position, driver::SpanHits> waiting_;  // for those before them
};

}  // namespace isoforge::hunt
