// The plug-in. MPI's default error handler ends the job, so no status needs checking.
#include <mpi.h>

#include <deque>
#include <numeric>
#include <utility>

#include "host/finder/campaign/cluster/transport.hpp"
#include "host/toolkit/plugin/plugin.hpp"

namespace isoforge::campaign {
namespace {

class MpiTransport final : public Transport {
public:
    MpiTransport() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        if (provided < MPI_THREAD_FUNNELED)
            throw std::runtime_error("this MPI allows no threads; use one with MPI_THREAD_FUNNELED");
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }

    unsigned rank() const override { return rank_; }
    unsigned size() const override { return size_; }

    Gathered gather_on_node(const std::string& bytes) override {
        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
        int own = 0;
        int ranks = 0;
        MPI_Comm_rank(node, &own);
        MPI_Comm_size(node, &ranks);

        const int size = static_cast<int>(bytes.size());
        std::vector<int> sizes(ranks);
        std::vector<int> starts(ranks + 1);
        MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, node);
        std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
        std::string joined(starts.back(), 0);
        MPI_Allgatherv(bytes.data(), size, MPI_BYTE, joined.data(), sizes.data(), starts.data(), MPI_BYTE,
                       node);
        MPI_Comm_free(&node);

        Gathered gathered{{}, static_cast<std::size_t>(own)};
        for (int i = 0; i < ranks; ++i) gathered.all.push_back(joined.substr(starts[i], sizes[i]));
        return gathered;
    }

    // A blocking send may wait for its receiver, which may be sending to us.
    void send(unsigned receiver, std::string bytes) override {
        Sending& sending = sending_.emplace_back(Sending{std::move(bytes), MPI_REQUEST_NULL});
        MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE,
                  static_cast<int>(receiver), tag, MPI_COMM_WORLD, &sending.request);
    }

    std::optional<Message> receive() override {
        for (int sent = 1; sent != 0 && !sending_.empty();) {
            MPI_Test(&sending_.front().request, &sent, MPI_STATUS_IGNORE);
            if (sent != 0) sending_.pop_front();
        }
        while (receiving_.size() < most_receiving && start_receiving()) {
        }
        int has_come = 0;
        if (!receiving_.empty()) MPI_Test(&receiving_.front().request, &has_come, MPI_STATUS_IGNORE);
        if (has_come == 0) return std::nullopt;
        Message message = std::move(receiving_.front().message);
        receiving_.pop_front();
        return message;
    }

    void leave() override {
        for (Sending& sending : sending_) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
        MPI_Finalize();
    }

private:
    static constexpr int tag = 0;
    static constexpr std::size_t most_receiving = 32;  // 11 MB of a GPU's pieces

    struct Sending {
        std::string bytes;
        MPI_Request request;
    };

    struct Receiving {
        Message message;
        MPI_Request request;
    };

    // A long message comes only as its sender polls, and a blocking receive would spin meanwhile.
    bool start_receiving() {
        // Open MPI looks for a match before it reads the network, so the first probe misses what is new.
        MPI_Status status;
        int found = 0;
        for (int probe = 0; probe < 2 && found == 0; ++probe)
            MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, &status);
        if (found == 0) return false;

        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        Receiving& receiving = receiving_.emplace_back(
            Receiving{{static_cast<unsigned>(status.MPI_SOURCE), std::string(size, 0)}, MPI_REQUEST_NULL});
        MPI_Irecv(receiving.message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, tag, MPI_COMM_WORLD,
                  &receiving.request);
        return true;
    }

    int rank_ = 0;
    int size_ = 1;
    // A deque never moves what it holds.
    std::deque<Sending> sending_;
    std::deque<Receiving> receiving_;
};

}  // namespace

ISOFORGE_PLUGIN_ENTRY Transport* isoforge_mpi_transport() { return new MpiTransport; }

}  // namespace isoforge::campaign
