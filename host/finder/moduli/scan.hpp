#pragma once

#include <atomic>
#include <functional>

#include "host/finder/moduli/ranking.hpp"
#include "host/toolkit/number/expression.hpp"

namespace isoforge::moduli {

struct Variable {
    std::string name;
    Integer first, last, step;
};

// A form such as 2^a*3^162*f-1, at every combination of its variables' values.
class Scan {
public:
    static constexpr std::uint64_t most_candidates = 1'000'000'000'000'000;

    // Keeps the odd primes whose length is in `bits`, and that have the spare bits that `filters` asks for.
    // Throws InputError unless there is exactly one range for each variable of the form.
    Scan(Expression form, const std::vector<Variable>& ranges, std::optional<Range> bits,
         const Filters& filters);

    const std::vector<Variable>& variables() const { return variables_; }
    std::uint64_t candidates() const { return candidates_; }

    // By timing random candidates, for a fraction of a second.
    double predict_seconds(unsigned threads, const std::atomic<bool>& stop) const;

    struct Counts {
        std::uint64_t tried = 0;
        std::uint64_t not_integers = 0;  // among those; they are skipped
    };

    // Adds the primes to the ranking, until `stop` is raised. One thread at a time tells `on_progress` how
    // many candidates have been tried.
    Counts run(Ranking& ranking, unsigned threads, const std::atomic<bool>& stop,
               const std::function<void(std::uint64_t)>& on_progress) const;

private:
    std::optional<Shape> prime_at(std::uint64_t index, Counts& counts, const std::atomic<bool>& stop) const;

    Expression form_;
    std::vector<Variable> variables_;  // in the form's order
    std::vector<std::uint64_t> range_sizes_;
    std::uint64_t candidates_ = 1;
    std::optional<Range> bits_;
    Filters filters_;
};

}  // namespace isoforge::moduli
