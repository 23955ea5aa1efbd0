#pragma once

#include "tools/cli/search/report.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

// --order, and the --smooth that goes with the twist.
class OrderOptions {
public:
    void declare(Options& options) {
        options.text(
            "--order", "ORDER", choice_.text,
            "Rank by the cost of a workload (two, odd or both), by the smooth part of p^2 - 1 (twist), "
            "or by an expression, least first");
        options.number("--smooth", twist_bound_, 2, trial_division_bound,
                       "Show the primes of p - 1 up to this bound, which twist also takes (default: 2^14)");
    }

    // Unless a word size was given, a workload is priced in the library's own.
    [[nodiscard]] moduli::OrderChoice choice(unsigned given_word_bits) const {
        return {choice_.text, twist_bound_.value_or(choice_.twist_bound),
                given_word_bits != 0 ? given_word_bits : choice_.word_bits};
    }

    [[nodiscard]] ModuliColumns columns(const moduli::Criterion& criterion) const {
        const bool shows_twist = twist_bound_ || criterion.is_by_twist();
        return {{}, &criterion, shows_twist ? twist_bound_.value_or(choice_.twist_bound) : 0, shows_twist};
    }

private:
    moduli::OrderChoice choice_;
    std::optional<std::uint32_t> twist_bound_;
};

}  // namespace isoforge::cli
