// The action in variable time. Each random point serves the primes of its own side that have steps to take.
#include <array>

#include "host/library/protocols/csidh/action.hpp"

namespace isoforge::csidh {

class GroupAction::FastWalk {
public:
    FastWalk(GroupAction& action, isoforge_curve* curve, std::span<const std::int16_t> exponents)
        : action_(action),
          parameters_(action.parameters_),
          curve_(curve),
          count_(exponents.size()),
          storage_(count_ * sizeof(std::int64_t)),
          exponents_(storage_.at(0)),
          stack_(parameters_.field(), std::min(count_, RoundStrategy::longest_round)) {
        std::ranges::copy(exponents, exponents_);
    }

    void run() {
        std::array<Pass, 2> passes;
        while (true) {
            for (const Side side : {on_curve, on_twist}) {
                if (passes[side].is_over()) passes[side] = plan(side);
            }
            if (std::ranges::all_of(passes, &Pass::is_over)) return;
            Pass& pass = passes[action_.sample(stack_[0], curve_)];
            if (pass.is_over()) continue;
            const Run round = pass.strategy.rounds()[pass.rounds_done++];
            parameters_.clear_cofactor(stack_[0], curve_);
            for (std::size_t i = 0; i < count_; ++i) {
                if (!std::ranges::binary_search(pass.primes_of(round), i)) {
                    parameters_.clear_prime(stack_[0], i, curve_);
                }
            }
            descend(pass, round, 0);
        }
    }

private:
    using Run = RoundStrategy::Run;

    // One try at each of some primes.
    struct Pass {
        std::vector<std::size_t> primes;
        RoundStrategy strategy;
        std::size_t rounds_done = 0;

        [[nodiscard]] bool is_over() const { return rounds_done == strategy.rounds().size(); }
        [[nodiscard]] std::span<const std::size_t> primes_of(Run run) const {
            return std::span(primes).subspan(run.first, run.size());
        }
    };

    [[nodiscard]] Pass plan(Side side) const {
        Pass pass;
        std::vector<PrimeCosts> steps;
        for (std::size_t i = 0; i < count_; ++i) {
            if (exponents_[i] == 0 || (exponents_[i] < 0) != (side == on_twist)) continue;
            pass.primes.push_back(i);
            steps.push_back(action_.costs_.step({i, i + 1, 1}));
        }
        pass.strategy = {steps, action_.costs_.round(false)};
        return pass;
    }

    // The order of the point at `height` divides the product of the run's primes.
    void descend(const Pass& pass, Run run, std::size_t height) {
        if (parameters_.curves().is_infinity(stack_[height])) return;
        if (run.size() == 1) {
            const std::size_t i = pass.primes[run.first];
            action_.step(curve_, stack_[0], {i, i + 1, 1}, parameters_.primes()[i], stack_, height, curve_);
            exponents_[i] += exponents_[i] < 0 ? 1 : -1;
            return;
        }
        const auto [earlier, later] = pass.strategy.split(run);
        parameters_.curves().copy(stack_[height + 1], stack_[height]);
        for (const std::size_t i : pass.primes_of(later))
            parameters_.clear_prime(stack_[height + 1], i, curve_);
        descend(pass, earlier, height + 1);
        descend(pass, later, height);
    }

    GroupAction& action_;
    const Parameters& parameters_;
    isoforge_curve* curve_;
    std::size_t count_;
    detail::Storage<std::int64_t> storage_;
    std::int64_t* exponents_;  // what is left to apply
    Points stack_;             // the points that wait for their turn
};

void GroupAction::apply_vartime(isoforge_curve* curve, std::span<const std::int16_t> exponents) {
    FastWalk(*this, curve, exponents).run();
}

}  // namespace isoforge::csidh
