#include "host/finder/campaign/cluster/worker_rank.hpp"

#include "host/finder/campaign/cluster/protocol.hpp"
#include "host/finder/driver/driver.hpp"

namespace isoforge::campaign {
namespace {

std::string next_message(Transport& transport) {
    for (Backoff backoff;; std::this_thread::sleep_for(backoff.next())) {
        if (auto received = transport.receive()) return std::move(received->bytes);
    }
}

void send_request(Transport& transport, const driver::WorkRequest& request) {
    ByteWriter out = message(MessageKind::request);
    out.number(request.worker).real(request.wanted.least).real(request.wanted.most).real(request.size_done);
    if (request.result) request.result->found.write(out.number(request.result->is_final ? 1 : 0));
    transport.send(0, std::move(out.bytes));
}

void relay(Transport& transport, const driver::Workers& workers, const driver::StopFlag& signalled) {
    driver::WorkerThreads threads(workers);
    Backoff backoff;
    for (std::size_t working = workers.size(), unanswered = 0; working > 0 && !signalled;) {
        for (const auto& request : threads.requests(unanswered > 0 ? backoff.next() : driver::idle_pause)) {
            send_request(transport, request);
            ++unanswered;
            backoff.reset();
        }
        while (const auto received = transport.receive()) {
            ByteReader in(received->bytes);
            if (kind_of(in) == MessageKind::stop) return;
            const std::size_t worker = in.number();
            std::optional<driver::Assignment> assignment;
            if (!in.rest().empty()) assignment = {std::string(in.text()), in.real()};
            working -= assignment ? 0 : 1;
            --unanswered;
            threads.answer(worker, std::move(assignment));
        }
    }
}

void join_and_relay(Transport& transport, RunSpec& spec, const WorkerFactory& make_workers,
                    const driver::StopFlag& signalled) {
    const std::string briefing = next_message(transport);
    ByteReader in(briefing);
    if (kind_of(in) == MessageKind::stop) return;
    const RunSpec given = RunSpec::read(in);
    spec.seed = given.seed;
    spec.sampling = given.sampling;
    if (spec != given) {
        throw std::runtime_error("it was asked for " + spec.description() + ", and rank 0 for " +
                                 given.description() + "; give every rank the same");
    }
    const RankWorkers own = make_workers(spec);
    transport.send(0, message(MessageKind::ready).number(own.workers.size()).text(own.backend).bytes);
    relay(transport, own.workers, signalled);
}

}  // namespace

void work_for_rank_0(Transport& transport, RunSpec spec, const WorkerFactory& make_workers,
                     const driver::StopFlag& signalled) {
    std::string failure;
    try {
        join_and_relay(transport, spec, make_workers, signalled);
    } catch (const std::bad_alloc&) {
        failure = "out of memory";
    } catch (const std::exception& error) {
        failure = error.what();
    }
    transport.send(0, message(MessageKind::goodbye).number(signalled ? 1 : 0).text(failure).bytes);
    while (next_message(transport) != message(MessageKind::dismiss).bytes) {
    }
    transport.leave();
}

}  // namespace isoforge::campaign
