#include <fmt/format.h>

#include <algorithm>

#include "host/finder/compare/figures.hpp"

namespace isoforge::compare {
namespace {

// "a, b and c".
std::string in_words(std::span<const std::string> items) {
    if (items.size() == 1) return items.front();
    return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string lead_text(const TimedFigure& best, const TimedFigure& next) {
    const double ratio = next.ns / best.ns;
    const bool is_smaller = best.degree_bits < 0.9 * next.degree_bits;
    return fmt::format("{}{:.{}f} times{}", best.is_estimate || next.is_estimate ? "an estimated " : "",
                       ratio, ratio < 10 ? 2 : 0, is_smaller ? ", at a smaller degree" : "");
}

}  // namespace

std::string verdict(std::span<const Contender> contenders) {
    std::vector<std::vector<std::string>> leads(contenders.size());
    std::vector<std::string> ties;
    for (const TaskNames& names : tasks) {
        std::vector<std::size_t> timed;
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            if (contenders[i].times.contains(names.task)) timed.push_back(i);
        }
        if (timed.size() < 2 || names.phrase.empty()) continue;
        const auto figure = [&](std::size_t i) { return contenders[i].times.at(names.task); };
        std::ranges::sort(timed, {}, [&](std::size_t i) { return figure(i).ns; });
        const TimedFigure best = figure(timed[0]);
        const TimedFigure next = figure(timed[1]);
        if (next.ns > best.ns * (1 + best.noise + next.noise)) {
            leads[timed[0]].push_back(fmt::format("{} ({})", names.phrase, lead_text(best, next)));
        } else if (contenders.size() == 2) {
            ties.emplace_back(names.phrase);
        } else {
            ties.push_back(fmt::format("{} ({}, {})", names.phrase, contenders[timed[0]].letter,
                                       contenders[timed[1]].letter));
        }
    }

    const bool is_pair = contenders.size() == 2;
    std::vector<std::string> clauses;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        if (leads[i].empty()) continue;
        constexpr std::size_t longest_name = 24;
        const Contender& winner = contenders[i];
        clauses.push_back(fmt::format("{}{} is {} for {}", winner.letter,
                                      winner.name.size() <= longest_name ? ", " + winner.name + "," : "",
                                      is_pair ? "faster" : "the fastest", in_words(leads[i])));
    }
    if (!ties.empty()) {
        clauses.push_back(fmt::format("{}he difference{} is within the noise for {}",
                                      clauses.empty() ? 'T' : 't', is_pair ? "" : " between the best two",
                                      in_words(ties)));
    }
    return fmt::format("{}.", fmt::join(clauses, "; "));
}

}  // namespace isoforge::compare
