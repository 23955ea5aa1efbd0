#include "host/finder/campaign/coverage.hpp"

#include <algorithm>
#include <iterator>

namespace isoforge::campaign {

void Result::write(ByteWriter& out) const {
    out.text(span.first).text(span.end).number(hits.size());
    for (const Position& hit : hits) out.text(hit);
}

Result Result::read(ByteReader& in) {
    Result result{{Position(in.text()), Position(in.text())}, {}};
    for (std::uint64_t left = in.number(); left > 0; --left) result.hits.emplace_back(in.text());
    return result;
}

std::vector<Result> Coverage::admit(Result result) {
    std::vector<Result> fresh;
    auto next = result.hits.begin();
    for (Span& gap : gaps({result.span})) {
        const auto first = std::lower_bound(next, result.hits.end(), gap.first);
        next = std::lower_bound(first, result.hits.end(), gap.end);
        fresh.push_back({std::move(gap), {std::move_iterator(first), std::move_iterator(next)}});
    }
    if (!fresh.empty()) add(std::move(result.span));
    return fresh;
}

std::vector<Span> Coverage::gaps(const std::vector<Span>& wanted) const {
    std::vector<Span> missing;
    for (const Span& span : wanted) {
        auto next = ends_.upper_bound(span.first);
        Position from = next == ends_.begin() ? span.first : std::max(span.first, std::prev(next)->second);
        for (; next != ends_.end() && next->first < span.end; ++next) {
            missing.push_back({from, next->first});
            from = next->second;
        }
        if (from < span.end) missing.push_back({from, span.end});
    }
    return missing;
}

std::vector<Span> Coverage::spans() const {
    std::vector<Span> all;
    all.reserve(ends_.size());
    for (const auto& [first, end] : ends_) all.push_back({first, end});
    return all;
}

void Coverage::add(Span span) {
    auto next = ends_.upper_bound(span.first);
    if (next != ends_.begin() && std::prev(next)->second >= span.first) span.first = (--next)->first;
    for (; next != ends_.end() && next->first <= span.end; next = ends_.erase(next))
        span.end = std::max(span.end, next->second);
    ends_.emplace(std::move(span.first), std::move(span.end));
}

}  // namespace isoforge::campaign
