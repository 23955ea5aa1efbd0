#include "host/finder/campaign/cluster/coordinator.hpp"

#include <fmt/core.h>

#include <utility>

namespace isoforge::campaign {
namespace {

driver::WorkRequest read_request(ByteReader& in) {
    driver::WorkRequest request{in.number(), {in.real(), in.real()}, in.real(), {}};
    if (in.rest().empty()) return request;
    const bool is_final = in.number() != 0;
    request.result = {driver::SpanHits::read(in), is_final};
    return request;
}

}  // namespace

Coordinator::Coordinator(Transport& transport, const driver::StopFlag& signalled)
    : transport_(transport), signalled_(signalled), others_(transport.size() - 1) {}

Coordinator::~Coordinator() {
    using Clock = std::chrono::steady_clock;
    stop();

    // A launcher signals us when it has lost a rank, whose goodbye will then never come.
    constexpr std::chrono::seconds patience(1);
    for (auto deadline = Clock::time_point::max(); gone_ < others_.size();) {
        std::this_thread::sleep_for(listen({}));
        if (signalled_ || other_signalled_) deadline = std::min(deadline, Clock::now() + patience);
        if (Clock::now() > deadline) return;
    }
    for (unsigned rank = 1; rank <= others_.size(); ++rank)
        transport_.send(rank, message(MessageKind::dismiss).bytes);
    transport_.leave();
}

void Coordinator::brief(const RunSpec& spec) {
    ByteWriter briefing = message(MessageKind::brief);
    spec.write(briefing);
    for (unsigned rank = 1; rank <= others_.size(); ++rank) transport_.send(rank, briefing.bytes);
}

void Coordinator::await_workers() {
    while (ready_ < others_.size() && !signalled_ && !other_signalled_) std::this_thread::sleep_for(poll({}));
}

std::size_t Coordinator::count() const {
    std::size_t workers = 0;
    for (const Rank& rank : others_) workers += rank.workers;
    return workers;
}

std::chrono::microseconds Coordinator::poll(const driver::RequestServer& serve) {
    const std::chrono::microseconds pause = listen(serve);
    if (!failure_.empty()) throw std::runtime_error(failure_);
    return pause;
}

void Coordinator::stop() {
    if (std::exchange(stopped_, true)) return;
    for (unsigned rank = 1; rank <= others_.size(); ++rank) {
        if (!others_[rank - 1].has_left) transport_.send(rank, message(MessageKind::stop).bytes);
    }
}

std::chrono::microseconds Coordinator::listen(const driver::RequestServer& serve) {
    std::optional<Transport::Message> received;
    if (serve && !early_.empty()) {
        received = std::move(early_.back());
        early_.pop_back();
    } else if (received = transport_.receive(); !received) {
        return backoff_.next();
    }
    const unsigned sender = received->sender;
    Rank& rank = others_.at(sender - 1);
    ByteReader in(received->bytes);
    const MessageKind kind = kind_of(in);
    if (kind == MessageKind::ready) {
        rank.workers = in.number();
        rank.backend = in.text();
        ++ready_;
    } else if (kind == MessageKind::goodbye) {
        rank.has_left = true;
        ++gone_;
        other_signalled_ |= in.number() != 0;
        if (const auto failure = in.text(); !failure.empty())
            failure_ = fmt::format("rank {} failed: {}", sender, failure);
    } else if (serve) {
        driver::WorkRequest request = read_request(in);
        rank.pieces += request.result ? 1 : 0;
        ByteWriter out = message(MessageKind::answer).number(request.worker);
        if (const auto assignment = serve(request)) out.text(assignment->what).real(assignment->size);
        transport_.send(sender, std::move(out.bytes));
    } else if (!stopped_) {
        early_.push_back(std::move(*received));
    }
    backoff_.reset();
    return {};
}

}  // namespace isoforge::campaign
