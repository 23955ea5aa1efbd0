#include "host/finder/campaign/hunt_agenda.hpp"

#include <algorithm>

namespace isoforge::campaign {
namespace {

Position start_of(std::uint64_t round) { return ByteWriter().fixed(round, 8).bytes; }
std::uint64_t round_at(const Position& position) { return ByteReader(position).fixed(8); }

Position position_of(const hunt::Finding& finding, std::uint32_t place) {
    std::string m((bit_length(finding.m) + 7) / 8, 0);
    mpz_export(m.data(), nullptr, 1, 1, 0, 0, finding.m.get_mpz_t());
    return ByteWriter().fixed(finding.round, 8).fixed(place, 4).fixed(finding.family, 8).bytes + m;
}

std::optional<Result> hunt_task(hunt::Hunter& hunter, const hunt::Goal& goal, const Task& task,
                                const StopFlag& stop) {
    const std::uint64_t first = round_at(task.what);
    const auto rounds = static_cast<std::uint64_t>(task.size);
    const auto findings = hunt::sift(goal, hunter.run(first, rounds), [&] { return stop.load(); });
    if (stop) return std::nullopt;
    Result result{{start_of(first), start_of(first + rounds)}, {}};
    for (std::uint32_t i = 0, place = 0; i < findings.size(); ++i) {
        place = i > 0 && findings[i - 1].round == findings[i].round ? place + 1 : 0;
        result.hits.push_back(position_of(findings[i], place));
    }
    return result;
}

}  // namespace

hunt::Finding finding_at(const Position& position) {
    ByteReader in(position);
    hunt::Finding finding{in.fixed(8), 0, 0};
    in.fixed(4);
    finding.family = in.fixed(8);
    mpz_import(finding.m.get_mpz_t(), in.rest().size(), 1, 1, 0, 0, in.rest().data());
    return finding;
}

Workers hunt_workers(const hunt::Goal& goal, const hunt::Hunters& hunters) {
    constexpr double one_round_at_first = 1 / search::Pace::shortest_seconds;
    Workers workers;
    for (const auto& hunter : hunters) {
        workers.push_back({one_round_at_first, [&](const Task& task, const StopFlag& stop) {
                               return hunt_task(*hunter, goal, task, stop);
                           }});
    }
    return workers;
}

HuntAgenda::HuntAgenda(hunt::Reporter& reporter, std::vector<Result> earlier, const StopFlag& stop)
    : reporter_(reporter), reported_(start_of(0)), handed_out_(reported_) {
    for (Result& result : earlier) {
        if (!stop) finish(std::move(result));
    }
}

std::optional<Task> HuntAgenda::take(Appetite appetite, std::size_t /*workers*/) {
    const std::vector<Span> gaps = done().gaps({{handed_out_, start_of(reporter_.last_round())}});
    if (gaps.empty()) return std::nullopt;

    // A gap that damage has left may begin or end within a round.
    const std::uint64_t first = round_at(gaps[0].first);
    const std::uint64_t end =
        round_at(gaps[0].end) + (gaps[0].end == start_of(round_at(gaps[0].end)) ? 0 : 1);
    // Short tasks, since they cannot be interrupted and hold back the hits after them.
    const auto rounds = static_cast<std::uint64_t>(std::clamp<double>(appetite.most / 4, 1, end - first));
    handed_out_ = start_of(first + rounds);
    return Task{start_of(first), static_cast<double>(rounds)};
}

void HuntAgenda::accept(const Result& fresh) {
    waiting_.emplace(fresh.span.first, fresh);
    while (waiting_.contains(reported_) && !is_over()) {
        const Result next = std::move(waiting_.extract(reported_).mapped());
        std::vector<hunt::Finding> findings(next.hits.size());
        std::ranges::transform(next.hits, findings.begin(), finding_at);
        reported_ = next.span.end;
        reporter_.report(findings, round_at(reported_));
    }
}

}  // namespace isoforge::campaign
