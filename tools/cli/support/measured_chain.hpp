#pragma once

#include <optional>
#include <string>

#include "host/library/strategy/planners.hpp"
#include "tools/cli/support/job_fields.hpp"

namespace isoforge::cli {

// A planning problem whose costs, in ns, are those that a chain of one degree measures in one field.
class MeasuredChain {
public:
    // --prime, --degree or --surface, --ext, and the options of a field.
    void declare(Options& options);
    [[nodiscard]] bool given() const { return prime_ || degree_ || surface_steps_ || extension_ != 0; }

    // Sets the chain, the hand-over and the lanes of a problem that has its cores. Throws InputError.
    void measure(strategy::Problem& problem, strategy::Order order);

    // As in a chain, a last step of degree 2 is planned as one more of the step before it. The planner must
    // then keep the order, and label_last_step() gives that step its own degree.
    [[nodiscard]] bool ends_in_two() const { return ends_in_two_; }
    void label_last_step(strategy::Plan& plan) const;

    // "ns, in Fp2 of sike-p434".
    [[nodiscard]] std::string description() const;
    void print_costs(const strategy::Problem& problem) const;

private:
    [[nodiscard]] std::vector<std::uint32_t> steps(const Integer& p) const;
    void measure_surfaces(strategy::Problem& problem, const core::Field& field) const;

    std::optional<std::string> prime_, degree_;
    std::optional<int> surface_steps_;
    unsigned extension_ = 0;  // 2 where the prime has one
    FieldCache fields_;
    bool ends_in_two_ = false;
};

}  // namespace isoforge::cli
