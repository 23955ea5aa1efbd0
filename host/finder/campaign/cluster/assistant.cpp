#include "host/finder/campaign/cluster/assistant.hpp"

#include "host/finder/campaign/cluster/protocol.hpp"
#include "host/finder/campaign/cluster/shift.hpp"

namespace isoforge::campaign {
namespace {

std::string next_message(Transport& transport) {
    for (Backoff backoff;; std::this_thread::sleep_for(backoff.next())) {
        if (auto received = transport.receive()) return std::move(received->bytes);
    }
}

void forward(Transport& transport, const Request& request) {
    ByteWriter out = message(Say::request);
    out.number(request.worker)
        .real(request.appetite.least)
        .real(request.appetite.most)
        .real(request.size_done);
    if (request.result) request.result->write(out);
    transport.send(0, std::move(out.bytes));
}

void relay(Transport& transport, const Workers& workers, const StopFlag& signalled) {
    Shift shift(workers);
    Backoff backoff;
    for (std::size_t working = workers.size(), unanswered = 0; working > 0 && !signalled;) {
        for (const Request& request : shift.requests(unanswered > 0 ? backoff.next() : Backoff::idle)) {
            forward(transport, request);
            ++unanswered;
            backoff.reset();
        }
        while (const auto received = transport.receive()) {
            ByteReader in(received->bytes);
            if (kind_of(in) == Say::stop) return;
            const std::size_t worker = in.number();
            const bool retires = in.rest().empty();
            shift.answer(worker,
                         retires ? std::nullopt : std::optional(Task{std::string(in.text()), in.real()}));
            working -= retires ? 1 : 0;
            --unanswered;
        }
    }
}

void work_for_rank_0(Transport& transport, Job& job, const CrewMaker& make_crew, const StopFlag& signalled) {
    const std::string briefing = next_message(transport);
    ByteReader in(briefing);
    if (kind_of(in) == Say::stop) return;
    const Job given = Job::read(in);
    job.seed = given.seed;
    if (job != given) {
        throw std::runtime_error("it was asked for " + job.description() + ", and rank 0 for " +
                                 given.description() + "; give every rank the same");
    }
    const Crew crew = make_crew(job);
    transport.send(0, message(Say::ready).number(crew.workers.size()).text(crew.backend).bytes);
    relay(transport, crew.workers, signalled);
}

}  // namespace

void assist(Transport& transport, Job job, const CrewMaker& make_crew, const StopFlag& signalled) {
    std::string failure;
    try {
        work_for_rank_0(transport, job, make_crew, signalled);
    } catch (const std::exception& error) {
        failure = error.what();
    }
    transport.send(0, message(Say::goodbye).number(signalled ? 1 : 0).text(failure).bytes);
    while (next_message(transport) != message(Say::dismiss).bytes) {
    }
    transport.leave();
}

}  // namespace isoforge::campaign
