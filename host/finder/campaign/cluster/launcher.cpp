#include "host/finder/campaign/cluster/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "host/finder/driver/bytes.hpp"
#include "host/finder/driver/cores.hpp"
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

std::vector<std::size_t> deal(std::span<const RankResources> ranks,
                              std::vector<std::string> RankResources::* kind, std::size_t own) {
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

RankShare allot(std::span<const RankResources> ranks, std::size_t own) {
    return {deal(ranks, &RankResources::cores, own).size(), deal(ranks, &RankResources::gpus, own)};
}

RankShare share_node(Transport& transport, const std::vector<std::string>& gpus) {
    std::vector<std::string> cores;
    for (const int core : driver::allowed_cores()) cores.push_back(std::to_string(core));
    driver::ByteWriter out;
    for (const auto& names : {cores, gpus}) {
        out.number(names.size());
        for (const std::string& name : names) out.text(name);
    }
    const Transport::Gathered gathered = transport.gather_on_node(out.bytes);
    std::vector<RankResources> ranks;
    for (const std::string& bytes : gathered.all) {
        driver::ByteReader in(bytes);
        RankResources& resources = ranks.emplace_back();
        for (auto* const names : {&resources.cores, &resources.gpus}) {
            for (std::uint64_t left = in.number(); left > 0; --left) names->emplace_back(in.text());
        }
    }
    return allot(ranks, gathered.own);
}

}  // namespace isoforge::campaign
