#pragma once

#include "host/finder/campaign/cluster/protocol.hpp"
#include "host/finder/campaign/cluster/transport.hpp"
#include "host/finder/campaign/run_spec.hpp"
#include "host/finder/driver/driver.hpp"

namespace isoforge::campaign {

// Rank 0's end of the protocol, through which the driver serves the other ranks' workers.
class Coordinator final : public driver::RemoteWorkers {
public:
    struct Rank {
        std::string backend;
        std::size_t workers = 0;
        std::uint64_t pieces = 0;  // finished
        bool has_left = false;
    };

    Coordinator(Transport& transport, const driver::StopFlag& signalled);
    // Dismisses the other ranks. Save first: after a signal, the launcher soon kills.
    ~Coordinator();
    Coordinator(const Coordinator&) = delete;
    Coordinator& operator=(const Coordinator&) = delete;

    // Tells the other ranks what to run, after which they set their workers up.
    void brief(const RunSpec& spec);
    // Waits until they have, or any rank has had a signal. Throws if one has failed.
    void await_workers();

    // From rank 1 on.
    const std::vector<Rank>& other_ranks() const { return others_; }

    std::size_t count() const override;
    std::chrono::microseconds poll(const driver::RequestServer& serve) override;
    bool is_signalled() const override { return other_signalled_; }
    void stop() override;

private:
    // Handles a message from another rank, if there is one, and returns how long to sleep.
    std::chrono::microseconds listen(const driver::RequestServer& serve);

    Transport& transport_;
    const driver::StopFlag& signalled_;
    std::vector<Rank> others_;
    std::vector<Transport::Message> early_;  // requests that came before the first poll()
    Backoff backoff_;
    std::size_t ready_ = 0, gone_ = 0;
    bool other_signalled_ = false, stopped_ = false;
    std::string failure_;
};

}  // namespace isoforge::campaign
