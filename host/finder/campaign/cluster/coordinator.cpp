#include "host/finder/campaign/cluster/coordinator.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/finder/campaign/cluster/protocol.hpp"
#include "host/finder/campaign/cluster/shift.hpp"

namespace isoforge::campaign {
namespace {

using Clock = std::chrono::steady_clock;

Request read_request(ByteReader& in) {
    Request request{in.number(), {in.real(), in.real()}, in.real(), {}};
    if (!in.rest().empty()) request.result = Result::read(in);
    return request;
}

}  // namespace

Coordinator::Coordinator(Transport* transport, const StopFlag& signalled)
    : transport_(transport), signalled_(signalled), ranks_(transport != nullptr ? transport->size() : 1) {}

Coordinator::~Coordinator() {
    if (transport_ == nullptr) return;
    stop_others();

    // A launcher signals us when it has lost a rank, whose goodbye will then never come.
    constexpr std::chrono::seconds patience(1);
    auto deadline = Clock::time_point::max();
    for (Backoff backoff; gone_ < ranks_.size(); std::this_thread::sleep_for(backoff.next())) {
        if (listen({})) backoff.reset();
        if (is_signalled()) deadline = std::min(deadline, Clock::now() + patience);
        if (Clock::now() > deadline) return;
    }
    for (unsigned rank = 1; rank < ranks_.size(); ++rank) transport_->send(rank, message(Say::dismiss).bytes);
    transport_->leave();
}

void Coordinator::enlist(const Job& job, const CrewMaker& make_crew) {
    ByteWriter briefing = message(Say::brief);
    job.write(briefing);
    for (unsigned rank = 1; rank < ranks_.size(); ++rank) transport_->send(rank, briefing.bytes);
    crew_ = make_crew(job);
    ranks_[0] = {crew_.backend, crew_.workers.size()};
    for (Backoff backoff; ready_ < ranks_.size() && !is_signalled(); check()) {
        if (listen({})) backoff.reset();
        std::this_thread::sleep_for(backoff.next());
    }
}

void Coordinator::run(Agenda& agenda, const Hooks& hooks) {
    std::size_t workers = 0;
    for (const Rank& rank : ranks_) workers += rank.workers;
    double size_done = 0;
    const Server serve = [&](unsigned rank, Request& request) {
        if (request.result) {
            agenda.finish(std::move(*request.result), hooks.keep);
            size_done += request.size_done;
            ++ranks_[rank].tasks;
        }
        auto task = agenda.take(request.appetite, workers);
        if (!task) --workers;
        return task;
    };

    Shift shift(crew_.workers);
    Backoff backoff;
    for (auto next_tick = Clock::now(); workers > 0 && !agenda.is_over() && !is_signalled(); check()) {
        if (Clock::now() >= next_tick) {
            if (!hooks.tick(size_done)) break;
            next_tick = Clock::now() + Backoff::idle;
        }
        for (Request& request : shift.requests(transport_ != nullptr ? backoff.next() : Backoff::idle))
            shift.answer(request.worker, serve(0, request));
        if (transport_ != nullptr && listen(serve)) backoff.reset();
    }
    stop_others();
    hooks.tick(size_done);
}

bool Coordinator::listen(const Server& serve) {
    std::optional<Transport::Message> received;
    if (serve && !early_.empty()) {
        received = std::move(early_.back());
        early_.pop_back();
    } else if (received = transport_->receive(); !received) {
        return false;
    }
    const unsigned sender = received->sender;
    Rank& rank = ranks_.at(sender);
    ByteReader in(received->bytes);
    const Say said = kind_of(in);
    if (said == Say::ready) {
        rank.workers = in.number();
        rank.backend = in.text();
        ++ready_;
    } else if (said == Say::goodbye) {
        rank.has_left = true;
        ++gone_;
        other_signalled_ |= in.number() != 0;
        if (const auto failure = in.text(); !failure.empty())
            failure_ = fmt::format("rank {} failed: {}", sender, failure);
    } else if (serve) {
        Request request = read_request(in);
        ByteWriter out = message(Say::answer).number(request.worker);
        if (const auto task = serve(sender, request)) out.text(task->what).real(task->size);
        transport_->send(sender, std::move(out.bytes));
    } else {
        early_.push_back(std::move(*received));
    }
    return true;
}

void Coordinator::stop_others() {
    if (std::exchange(stopped_, true)) return;
    for (unsigned rank = 1; rank < ranks_.size(); ++rank) {
        if (!ranks_[rank].has_left) transport_->send(rank, message(Say::stop).bytes);
    }
}

void Coordinator::check() const {
    if (!failure_.empty()) throw std::runtime_error(failure_);
}

}  // namespace isoforge::campaign
