#pragma once

#include "host/finder/hunt/hunter.hpp"
#include "host/finder/hunt/plan.hpp"

namespace isoforge::hunt {

// The hunt for zero words, around a back end's kernel. Each round tries one random base.
class Sampler : public Hunter {
public:
    explicit Sampler(std::shared_ptr<const SamplingPlan> plan) : plan_(std::move(plan)) {}

    using Hunter::run;
    std::vector<Hit> run(std::uint64_t first, std::uint64_t count, const driver::StopFlag& stop) final;
    double tries_a_round() const final { return plan_->words_a_base(); }

protected:
    const SamplingPlan& plan() const { return *plan_; }

    // A slow probe() may end early once this holds.
    bool is_stopped() const { return *stop_; }

private:
    // Every suspect of these windows, in any order.
    virtual std::vector<ProbeSuspect> probe(const std::vector<Fraction>& windows) = 0;

    void append_windows(const Integer& base, std::vector<Fraction>& windows) const;
    void confirm(const Integer& a, unsigned top, std::uint64_t round, std::vector<Hit>& hits) const;

    std::shared_ptr<const SamplingPlan> plan_;
    const driver::StopFlag* stop_ = nullptr;  // of the run under way
};

}  // namespace isoforge::hunt
