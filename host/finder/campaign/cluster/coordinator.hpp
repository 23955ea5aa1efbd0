#pragma once

#include "host/finder/campaign/cluster/assistant.hpp"

namespace isoforge::campaign {

struct Request;

// Rank 0, or a process on its own: it hands out tasks as its own workers and the other ranks' ask for them.
class Coordinator {
public:
    struct Rank {
        std::string backend;
        std::size_t workers = 0;
        std::uint64_t tasks = 0;  // finished
        bool has_left = false;
    };

    struct Hooks {
        std::function<void(const Result& fresh)> keep;  // may be empty
        // Called many times a second, with the size of the tasks finished so far. False stops the run.
        std::function<bool(double size_done)> tick;
    };

    // The transport is null without other ranks.
    Coordinator(Transport* transport, const StopFlag& signalled);
    // Dismisses the other ranks. Save first: after a signal, the launcher soon kills.
    ~Coordinator();
    Coordinator(const Coordinator&) = delete;
    Coordinator& operator=(const Coordinator&) = delete;

    // Tells the other ranks the job, makes our own crew meanwhile, and waits until theirs are ready.
    void enlist(const Job& job, const CrewMaker& make_crew);

    // Returns when the agenda has run out or is over, the tick says so, or any rank has had a signal. Throws
    // if any rank has failed.
    void run(Agenda& agenda, const Hooks& hooks);

    const std::vector<Rank>& ranks() const { return ranks_; }
    bool is_signalled() const { return signalled_ || other_signalled_; }

private:
    using Server = std::function<std::optional<Task>(unsigned rank, Request& request)>;

    // Handles a message from another rank, and returns whether there was one.
    bool listen(const Server& serve);
    void stop_others();
    void check() const;

    Transport* transport_;
    const StopFlag& signalled_;
    Crew crew_;
    std::vector<Rank> ranks_;
    std::vector<Transport::Message> early_;  // requests that came before run()
    std::size_t ready_ = 1, gone_ = 1;       // counting rank 0
    bool other_signalled_ = false, stopped_ = false;
    std::string failure_;
};

}  // namespace isoforge::campaign
