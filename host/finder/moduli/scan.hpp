#pragma once

#include <atomic>
#include <functional>

#include "host/finder/moduli/combinations.hpp"
#include "host/finder/moduli/ranking.hpp"
#include "host/toolkit/number/condition.hpp"

namespace isoforge::moduli {

struct ScanRequest {
    std::string form;
    std::vector<Variable> ranges;
    std::vector<std::string> conditions = {};  // on the variables and p
    std::optional<Range> bits = std::nullopt;  // of p
    Filters filters = {};                      // for the word size and the spare bits
    OrderChoice order = {};
    std::size_t top = SIZE_MAX;
};

// A form such as 2^a*3^162*f-1, at every combination of its variables' values.
class Scan {
public:
    // Throws InputError unless there is exactly one range for each variable, and for a condition that the
    // ends of the ranges already rule out.
    explicit Scan(ScanRequest request);

    // Those of the form, and then those that only ranges and conditions name.
    const std::vector<std::string>& variables() const { return variables_; }
    std::uint64_t candidates() const { return combinations_.size(); }
    const Criterion& criterion() const { return criterion_; }
    Ranking empty_ranking() const { return {request_.filters, request_.top, criterion_}; }

    // By timing random candidates, for a fraction of a second. Nothing if a sieve spares most of them.
    std::optional<double> predict_seconds(unsigned threads, const std::atomic<bool>& stop) const;

    struct Tally {
        std::uint64_t passed = 0, failed = 0;
    };
    struct Counts {
        std::uint64_t tried = 0;
        std::uint64_t not_integers = 0;  // among those; they are skipped
        Tally lengths = {};
        std::vector<Tally> conditions = {};

        void add(const Counts& other);
    };

    // Adds the odd primes that pass to the ranking, until `stop` is raised. One thread at a time tells
    // `on_progress` how many candidates have been tried.
    Counts run(Ranking& ranking, unsigned threads, const std::atomic<bool>& stop,
               const std::function<void(std::uint64_t)>& on_progress) const;

    // For people: the condition, or the length, that no candidate passed in a whole run.
    std::optional<std::string> obstacle(const Counts& counts) const;

private:
    class Examiner;
    class Sieves;
    class Walker;

    void read_conditions();
    // What depends on smooth parts: the difference of each condition, and then the score. Some may be null.
    std::vector<const Expression*> sievable_values() const;
    // The variables and, if it is one, p, as polynomials in the place along a stretch.
    std::vector<RationalPolynomial> polynomials(std::span<const Integer> values,
                                                const Combinations::Stretch& stretch) const;
    bool is_sieved() const;

    ScanRequest request_;
    std::vector<std::string> variables_;
    Expression typed_form_;  // its constant parts are hints for factoring, which form_ has multiplied out
    Expression form_;
    Combinations combinations_;
    Criterion criterion_;
    std::vector<Condition> conditions_;  // of the variables and then p; those without p come first
    std::size_t conditions_without_p_ = 0;
};

}  // namespace isoforge::moduli
