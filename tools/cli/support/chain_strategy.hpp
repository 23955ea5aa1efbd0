#pragma once

#include <optional>

#include "host/library/schedule/planning.hpp"
#include "host/toolkit/research/methods.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

// How a command that walks chains is told to plan them: by any planner, or by a saved schedule.
class ChainStrategy {
public:
    // --planner and --iterations.
    void declare(Options& options);
    // Warns of an option that has no effect.
    void check() const;

    // Each is empty unless it was asked for, and lasts as long as this object.
    [[nodiscard]] core::Planner planner() const;
    [[nodiscard]] const strategy::Plan* saved_plan() const { return saved_plan_ ? &*saved_plan_ : nullptr; }

private:
    void read(const std::string& value);

    bool has_planner_ = false;
    strategy::PlannerChoice request_{.order = strategy::Order::given};
    std::optional<strategy::Plan> saved_plan_;
};

}  // namespace isoforge::cli
