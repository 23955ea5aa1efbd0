#include "host/finder/driver/coverage.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace isoforge::driver {

PositionList::PositionList(std::initializer_list<std::string_view> positions) {
    for (const std::string_view position : positions) push_back(position);
}

PositionList::PositionList(Iterator first, Iterator end)
    : packed_{std::string(first.rest.substr(0, first.rest.size() - end.rest.size()))},
      size_(end.index - first.index) {}

void PositionList::push_back(std::string_view position) {
    packed_.text(position);
    ++size_;
}

void PositionList::append(const PositionList& later) {
    packed_.bytes += later.packed_.bytes;
    size_ += later.size_;
}

void PositionList::write(ByteWriter& out) const { out.number(size_).bytes += packed_.bytes; }

PositionList PositionList::read(ByteReader& in) {
    const std::size_t size = in.number();
    return {Iterator{std::exchange(in, ByteReader({})).rest(), 0}, Iterator{{}, size}};
}

SpanHits SpanHits::part(PositionList::Iterator first, PositionList::Iterator end) const {
    return {{first == hits.begin() ? span.first : Position(*first),
             end == hits.end() ? span.end : Position(*end)},
            {first, end}};
}

void SpanHits::write(ByteWriter& out) const { hits.write(out.text(span.first).text(span.end)); }

SpanHits SpanHits::read(ByteReader& in) {
    return {{Position(in.text()), Position(in.text())}, PositionList::read(in)};
}

std::vector<SpanHits> Coverage::admit(SpanHits found) {
    std::vector<Span> missing = gaps({found.span});
    std::vector<SpanHits> fresh;
    if (missing.empty()) return fresh;
    add(found.span);
    if (missing.front() == found.span) {
        fresh.push_back(std::move(found));
        return fresh;
    }
    auto next = found.hits.begin();
    const auto skip_to = [&](const Position& edge) {
        while (next != found.hits.end() && *next < edge) ++next;
        return next;
    };
    for (const Span& gap : missing) fresh.push_back({gap, {skip_to(gap.first), skip_to(gap.end)}});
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

}  // namespace isoforge::driver
