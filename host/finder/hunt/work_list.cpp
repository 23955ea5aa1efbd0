#include "host/finder/hunt/work_list.hpp"

#include <algorithm>
#include <unordered_set>

#include "host/finder/hunt/prime_test.hpp"

namespace isoforge::hunt {
namespace {

using driver::Assignment;
using driver::SpanHits;
using driver::WorkResult;

// Several suspects of a round often lead to one m, which is then tested only once.
WorkResult sample_rounds(Hunter& hunter, const Goal& goal, std::uint64_t first, std::uint64_t rounds,
                         const driver::StopFlag& stop) {
    WorkResult result{{{start_of_round(first), start_of_round(first + rounds)}, {}}};
    std::unordered_set<std::uint64_t> seen;
    std::uint64_t round = first;
    std::uint32_t place = 0;
    for (Hit& hit : hunter.run(first, rounds, stop)) {
        if (hit.round != std::exchange(round, hit.round)) {
            seen = {};
            place = 0;
        }
        if (!seen.insert(fingerprint_of(hit.m)).second) hit.m = 0;
        result.found.hits.push_back(
            Finding{round, place++, fingerprint_of(hit.family), std::move(hit.m)}.position());
    }
    result.is_final = !goal.two_power || result.found.hits.size() == 0;
    return result;
}

WorkResult test_slice(const Goal& goal, const SpanHits& slice, const driver::StopFlag& stop) {
    WorkResult result{{slice.span, {}}};
    for (const std::string_view position : slice.hits) {
        Finding finding = Finding::at(position);
        if (finding.m != 0 && !gives_prime(goal, finding.m, stop)) finding.m = 0;
        result.found.hits.push_back(finding.position());
    }
    return result;
}

// An assignment is so many rounds from the one that it names, or with no size a slice to test.
std::optional<WorkResult> carry_out(Hunter& hunter, const Goal& goal, const Assignment& assignment,
                                    const driver::StopFlag& stop) {
    driver::ByteReader in(assignment.what);
    const auto rounds = static_cast<std::uint64_t>(assignment.size);
    WorkResult result = rounds > 0 ? sample_rounds(hunter, goal, round_at(assignment.what), rounds, stop)
                                   : test_slice(goal, SpanHits::read(in), stop);
    return stop ? std::nullopt : std::optional(std::move(result));
}

}  // namespace

driver::Workers workers_for(const Goal& goal, const Hunters& hunters) {
    constexpr double one_round_at_first = 1 / driver::Pace::shortest_seconds;
    driver::Workers workers;
    for (const auto& hunter : hunters) {
        workers.push_back(
            {one_round_at_first, [&](const Assignment& assignment, const driver::StopFlag& stop) {
                 return carry_out(*hunter, goal, assignment, stop);
             }});
    }
    return workers;
}

std::optional<Assignment> HuntWorkList::take(driver::SizeRange wanted, std::size_t /*workers*/) {
    // More rounds are of no use while tests are waiting.
    if (!untested_.empty()) {
        driver::ByteWriter out;
        untested_.extract(untested_.begin()).mapped().write(out);
        return Assignment{std::move(out.bytes), 0};
    }
    const std::vector<driver::Span> gaps =
        done().gaps({{handed_out_, start_of_round(reporter_.last_round())}});
    if (gaps.empty()) return std::nullopt;

    // A gap may begin or end within a round, which is then drawn again whole.
    const std::uint64_t first = round_at(gaps[0].first);
    const std::uint64_t end =
        round_at(gaps[0].end) + (gaps[0].end == start_of_round(round_at(gaps[0].end)) ? 0 : 1);
    // Few rounds at a time, since they hold back the hits after them.
    const auto rounds = static_cast<std::uint64_t>(std::clamp<double>(wanted.most / 4, 1, end - first));
    handed_out_ = start_of_round(first + rounds);
    return Assignment{start_of_round(first), static_cast<double>(rounds)};
}

void HuntWorkList::queue_tests(const SpanHits& untested) {
    constexpr double slice_seconds = 0.05;
    const double slice_tests = slice_seconds / prime_test_seconds(reporter_.goal());
    for (auto first = untested.hits.begin(), next = first; first != untested.hits.end(); first = next) {
        for (unsigned tests = 0; next != untested.hits.end() && tests < slice_tests; ++next)
            tests += Finding::bytes_of_m(*next).empty() ? 0 : 1;
        SpanHits slice = untested.part(first, next);
        for (driver::Position* const edge : {&slice.span.first, &slice.span.end})
            *edge = edge->substr(0, Finding::key_bytes);
        if (!done().gaps({slice.span}).empty()) untested_.emplace(slice.span.first, slice);
    }
}

std::uint64_t HuntWorkList::hits_held_back() const {
    std::unordered_set<std::uint64_t> held;
    for (const auto& [first, found] : waiting_) {
        for (const std::string_view position : found.hits) {
            const Integer m = Finding::at(position).m;
            if (m != 0 && !reporter_.has_reported(m)) held.insert(fingerprint_of(m));
        }
    }
    return held.size();
}

void HuntWorkList::accept(const SpanHits& fresh) {
    if (is_over()) return;
    waiting_.emplace(fresh.span.first, fresh);
    while (!stop_ && waiting_.contains(reported_)) {
        const SpanHits& next = waiting_.at(reported_);
        for (const std::string_view position : next.hits) {
            if (stop_) return;
            if (!is_over()) reporter_.report(Finding::at(position));
        }
        waiting_.erase(std::exchange(reported_, next.span.end));
        reporter_.count_rounds(round_at(reported_));
        if (is_over()) return;
    }
}

}  // namespace isoforge::hunt
