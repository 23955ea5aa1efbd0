// The search for the cheapest primes, as the driver sees it.
#pragma once

#include <algorithm>
#include <set>

#include "host/finder/cheapest/shell.hpp"
#include "host/finder/driver/work_list.hpp"

namespace isoforge::cheapest {

struct CheapestPrimes {
    std::vector<moduli::Shape> primes;  // the cheapest first, then by m and by x
    unsigned searched_cost = 0;  // every m up to this cost was looked at; any_cost if that is all of them
    bool is_complete = false;    // no prime is missing that would win a place
};

// Hands out the shells in order, until the best primes cost no more than the shells that are finished.
class CheapestWorkList : public driver::WorkList {
public:
    CheapestWorkList(const PrimeGoal& goal, PrimeLimits limits, search::Shard shard = {});

    std::optional<driver::Assignment> take(driver::SizeRange wanted, std::size_t workers) override;
    bool is_over() const override { return is_enough(searched_cost()) || finished_ == costs_.size(); }

    // Whether it has gone as far as any search for this goal can.
    bool is_out_of_shells() const {
        return finished_ == costs_.size() && (costs_.empty() || costs_.back() <= limits_.cost);
    }

    unsigned searched_cost() const {
        return finished_ == 0 ? 0 : std::min(costs_[finished_ - 1], limits_.cost);
    }
    std::size_t prime_count() const { return best_.size(); }

    // About how many candidates the shells up to this cost have, in all shards.
    double candidates_up_to(unsigned cost) const;

    double candidates_done() const { return candidates_done_; }  // likewise, of those that are finished

    // Proves the primes. Once `stop` is raised, the long ones stay probable.
    CheapestPrimes result(unsigned threads, const driver::StopFlag& stop = false) const;

private:
    struct RankedPrime {
        double cost;
        Integer m;
        FoundPrime found;

        bool operator<(const RankedPrime& other) const {
            return std::tie(cost, m, found.x) < std::tie(other.cost, other.m, other.found.x);
        }
    };

    void accept(const driver::SpanHits& fresh) override;
    void pass_finished_shells();
    bool is_settled_at(unsigned cost) const;
    bool is_enough(unsigned cost) const { return is_settled_at(cost) || cost >= limits_.cost; }

    search::Estimator estimator_;
    PrimeLimits limits_;
    search::Shard shard_;
    std::vector<unsigned> costs_;  // of the shells
    std::set<RankedPrime> best_;

    std::size_t finished_ = 0;                          // shells, from the first
    std::optional<std::vector<driver::Span>> awaited_;  // the shard's spans in the next

    double candidates_done_ = 0, candidates_awaited_ = 0;

    std::size_t opened_ = 0;             // shells whose parts have been laid out
    std::optional<Shell> shell_;         // the last of them
    std::vector<driver::Span> missing_;  // of it, when it was opened
    std::vector<ShellPart> pending_;     // the next one last
};

}  // namespace isoforge::cheapest
