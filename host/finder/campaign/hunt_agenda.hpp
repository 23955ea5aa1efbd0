// A hunt's line. A round starts at its number, and a finding's position adds its place in the round and its
// values.
#pragma once

#include "host/finder/campaign/agenda.hpp"
#include "host/finder/hunt/reporter.hpp"

namespace isoforge::campaign {

hunt::Finding finding_at(const Position& position);

// The workers refer to the goal and the hunters.
Workers hunt_workers(const hunt::Goal& goal, const hunt::Hunters& hunters);

// Gives the reporter the earlier findings and then the new ones, in the order of their rounds.
class HuntAgenda final : public Agenda {
public:
    // Playing the earlier ones back may take long, so `stop` ends that too.
    HuntAgenda(hunt::Reporter& reporter, std::vector<Result> earlier, const StopFlag& stop);

    std::optional<Task> take(Appetite appetite, std::size_t workers) override;
    bool is_over() const override { return reporter_.ending().has_value(); }

private:
    void accept(const Result& fresh) override;

    hunt::Reporter& reporter_;
    Position reported_, handed_out_;      // all before these
    std::map<Position, Result> waiting_;  // for those before them
};

}  // namespace isoforge::campaign
