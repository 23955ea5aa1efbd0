#include "host/finder/campaign/cluster/launcher.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "host/finder/campaign/bytes.hpp"
#include "host/toolkit/plugin/plugin.hpp"

namespace isoforge::campaign {
namespace {

// Slurm describes its steps whether or not they use MPI, so its count needs PMIx beside it.
unsigned long launched_ranks() {
    const char* count = std::getenv("OMPI_COMM_WORLD_SIZE");
    if (count == nullptr) count = std::getenv("PMI_SIZE");
    if (count == nullptr && std::getenv("PMIX_RANK") != nullptr) count = std::getenv("SLURM_STEP_NUM_TASKS");
    return count == nullptr ? 1 : std::strtoul(count, nullptr, 10);
}

std::vector<std::size_t> deal(std::span<const Reach> ranks, std::vector<std::string> Reach::* kind,
                              std::size_t own) {
    std::map<std::string, std::vector<std::size_t>> takers;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        for (const std::string& name : ranks[rank].*kind) takers[name].push_back(rank);
    }
    const std::vector<std::string>& reached = ranks[own].*kind;
    std::vector<std::size_t> held(ranks.size());
    std::vector<std::size_t> dealt;
    for (const auto& [name, candidates] : takers) {
        const std::size_t taker =
            std::ranges::min(candidates, {}, [&](std::size_t rank) { return held[rank]; });
        ++held[taker];
        if (taker == own) dealt.push_back(std::ranges::find(reached, name) - reached.begin());
    }
    return dealt;
}

std::vector<std::string> allowed_cores() {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<std::string> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) cores.push_back(std::to_string(core));
    }
    return cores;
}

}  // namespace

std::unique_ptr<Transport> join_ranks() {
    const unsigned long ranks = launched_ranks();
    if (ranks <= 1) return nullptr;
    std::unique_ptr<Transport> transport;
    try {
        transport.reset(plugin_function<Transport*()>("mpi", "isoforge_mpi_transport")());
    } catch (const MissingPlugin& missing) {
        throw std::runtime_error(fmt::format(
            "running on {} ranks needs the MPI plug-in ({}); build with libopenmpi-dev, or use --shard",
            ranks, missing.what()));
    }
    if (transport->size() != ranks) {
        throw std::runtime_error(
            fmt::format("the launcher started {} ranks, but MPI sees {}; use the launcher of the MPI that "
                        "isoforge was built with",
                        ranks, transport->size()));
    }
    return transport;
}

Allotment allot(std::span<const Reach> ranks, std::size_t own) {
    return {deal(ranks, &Reach::cores, own).size(), deal(ranks, &Reach::gpus, own)};
}

Allotment share_node(Transport& transport, const std::vector<std::string>& gpus) {
    ByteWriter out;
    for (const auto& names : {allowed_cores(), gpus}) {
        out.number(names.size());
        for (const std::string& name : names) out.text(name);
    }
    const Transport::Gathered gathered = transport.gather_on_node(out.bytes);
    std::vector<Reach> ranks;
    for (const std::string& bytes : gathered.all) {
        ByteReader in(bytes);
        Reach& reach = ranks.emplace_back();
        for (auto* const names : {&reach.cores, &reach.gpus}) {
            for (std::uint64_t left = in.number(); left > 0; --left) names->emplace_back(in.text());
        }
    }
    return allot(ranks, gathered.own);
}

}  // namespace isoforge::campaign
