#include "host/finder/cheapest/work_list.hpp"

#include <algorithm>

#include "host/finder/cheapest/worker.hpp"
#include "host/finder/moduli/isogeny_cost.hpp"
#include "host/finder/search/frontier.hpp"

namespace isoforge::cheapest {

CheapestWorkList::CheapestWorkList(const PrimeGoal& goal, PrimeLimits limits, search::Shard shard)
    : estimator_(goal.space), limits_(limits), shard_(shard), costs_(shell_costs(goal)) {
    pass_finished_shells();
}

std::optional<driver::Assignment> CheapestWorkList::take(driver::SizeRange wanted, std::size_t /*workers*/) {
    while (true) {
        if (pending_.empty()) {
            opened_ = std::max(opened_, finished_);
            if (opened_ == costs_.size() || (opened_ > 0 && is_enough(costs_[opened_ - 1])))
                return std::nullopt;
            shell_.emplace(estimator_, costs_[opened_++]);
            missing_ = done().gaps(shell_->spans_of(shard_));
            pending_.push_back(shell_->whole());
        }
        const ShellPart part = std::move(pending_.back());
        pending_.pop_back();
        const auto gap = std::ranges::upper_bound(missing_, part.span.first, {}, &driver::Span::end);
        if (gap == missing_.end() || gap->first >= part.span.end) continue;
        const bool is_all_missing = gap->first <= part.span.first && part.span.end <= gap->end;
        const bool is_small = part.candidates <= std::max(wanted.most, search::Frontier::least_piece);
        if ((is_all_missing && is_small) || part.region.is_single())
            return assignment_for(part, shell_->cost());
        auto [lower, upper] = shell_->halves(part);
        pending_.push_back(std::move(upper));
        pending_.push_back(std::move(lower));
    }
}

double CheapestWorkList::candidates_up_to(unsigned cost) const {
    if (costs_.empty()) return 0;
    const auto last = std::lower_bound(costs_.begin(), costs_.end() - 1, cost);
    return Shell(estimator_, *last).whole().candidates;
}

CheapestPrimes CheapestWorkList::result(unsigned threads, const driver::StopFlag& stop) const {
    const search::Space& space = estimator_.space();
    std::vector<moduli::Shape> primes;
    primes.reserve(best_.size());
    for (const RankedPrime& prime : best_)
        primes.emplace_back(prime.found.x, Factors::of(space.primes, prime.found.m), space.word_bits);
    primes = moduli::proved(std::move(primes), threads, stop);
    const bool is_settled = is_settled_at(searched_cost()) || searched_cost() == PrimeLimits::any_cost;
    const bool is_complete = is_settled && primes.size() == best_.size();
    return {std::move(primes), searched_cost(), is_complete};
}

void CheapestWorkList::accept(const driver::SpanHits& fresh) {
    const search::Space& space = estimator_.space();
    for (const std::string_view position : fresh.hits) {
        FoundPrime found = FoundPrime::at(position);
        const Factors m = Factors::of(space.primes, found.m);
        const double cost = moduli::odd_isogeny_cost(m);
        if (cost > limits_.cost) continue;
        best_.insert({cost, m.value(), std::move(found)});
        if (best_.size() > limits_.top) best_.erase(std::prev(best_.end()));
    }
    pass_finished_shells();
}

void CheapestWorkList::pass_finished_shells() {
    for (; finished_ < costs_.size(); ++finished_, awaited_.reset()) {
        if (!awaited_) {
            const Shell shell(estimator_, costs_[finished_]);
            awaited_ = shell.spans_of(shard_);
            candidates_awaited_ = shell.whole().candidates;
        }
        if (!done().gaps(*awaited_).empty()) return;
        candidates_done_ += candidates_awaited_;
    }
}

bool CheapestWorkList::is_settled_at(unsigned cost) const {
    return best_.size() == limits_.top && best_.rbegin()->cost <= cost;
}

}  // namespace isoforge::cheapest
