#include "host/library/protocols/csidh/strategy.hpp"

#include <algorithm>
#include <limits>

namespace isoforge::csidh {
namespace {

using Run = RoundStrategy::Run;

class RunCosts {
public:
    RunCosts(std::span<const PrimeCosts> steps, const RoundCosts& round)
        : round_(round), share_(round.is_constant_time && round.threads > 1 ? 0.5 : 1) {
        for (const PrimeCosts& step : steps) {
            totals_.push_back({totals_.back().clear + step.clear, totals_.back().push + step.push});
        }
    }

    // From fresh points to those of a run.
    [[nodiscard]] double start(Run run) const {
        return round_.sampling + std::max(1.0, share_ * points(run)) * (round_.clearing - clear(run));
    }

    // From the points of two neighbouring runs to those of each, and the later one's through the earlier.
    [[nodiscard]] double split(Run earlier, Run later) const {
        const double ahead = clear(later);
        const double behind = round_.is_constant_time ? clear(earlier) : 0;
        const double all = points(earlier) * ahead + points(later) * behind;
        const double push = totals_[earlier.end].push - totals_[earlier.first].push;
        return std::max({ahead, behind, share_ * all}) + share_ * points(later) * push;
    }

private:
    // A single step needs only the point that is its kernel.
    [[nodiscard]] double points(Run run) const { return round_.is_constant_time && run.size() > 1 ? 2 : 1; }
    [[nodiscard]] double clear(Run run) const { return totals_[run.end].clear - totals_[run.first].clear; }

    RoundCosts round_;
    double share_;  // of the work that lies on one thread's path
    std::vector<PrimeCosts> totals_{{0, 0}};
};

}  // namespace

RoundStrategy::RoundStrategy(std::span<const PrimeCosts> steps, const RoundCosts& round)
    : width_(std::min(steps.size(), longest_round)), cuts_(steps.size() * width_) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    const std::size_t count = steps.size();
    const RunCosts cost_of(steps, round);

    std::vector<double> costs(cuts_.size());
    for (std::size_t size = 2; size <= width_; ++size) {
        for (Run run{0, size}; run.end <= count; ++run.first, ++run.end) {
            double least = endless;
            for (std::size_t at = run.first + 1; at < run.end; ++at) {
                const Run low{run.first, at};
                const Run high{at, run.end};
                const double ascending = cost_of.split(low, high);
                const double descending = cost_of.split(high, low);
                const double cost = costs[cell(low)] + costs[cell(high)] + std::min(ascending, descending);
                if (cost >= least) continue;
                least = cost;
                cuts_[cell(run)] = {at, descending < ascending};
            }
            costs[cell(run)] = least;
        }
    }

    // The cheapest rounds for each prefix.
    std::vector<double> prefix(count + 1, endless);
    std::vector<std::size_t> last_round(count + 1);
    prefix[0] = 0;
    for (std::size_t end = 1; end <= count; ++end) {
        for (std::size_t first = end - std::min(end, width_); first < end; ++first) {
            const double cost = prefix[first] + cost_of.start({first, end}) + costs[cell({first, end})];
            if (cost >= prefix[end]) continue;
            prefix[end] = cost;
            last_round[end] = first;
        }
    }
    for (std::size_t end = count; end > 0; end = last_round[end]) rounds_.push_back({last_round[end], end});
    cost_ = prefix[count];
}

RoundStrategy::Split RoundStrategy::split(Run run) const {
    const auto [at, is_descending] = cuts_[cell(run)];
    const Run low{run.first, at};
    const Run high{at, run.end};
    return is_descending ? Split{high, low} : Split{low, high};
}

}  // namespace isoforge::csidh
