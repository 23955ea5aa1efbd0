#include <fmt/format.h>

#include "host/finder/driver/cores.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/program.hpp"
#include "tools/engines/engines.hpp"

namespace isoforge::cli {
namespace {

// Those that choose a kernel.
std::vector<std::string> processor_features() {
    std::vector<std::string> features;
#ifdef __x86_64__
    if (__builtin_cpu_supports("bmi2")) features.emplace_back("bmi2");
    if (__builtin_cpu_supports("avx2")) features.emplace_back("avx2");
    if (__builtin_cpu_supports("avx512ifma")) features.emplace_back("avx512ifma");
#endif
    return features;
}

Json gather() {
    const gpu::Inventory inventory = gpu_inventory();
    Json info = {{"version", version()},
                 {"threads", driver::default_threads()},
                 {"features", processor_features()},
                 {"search_kernels", search::best_cpu_kernels().name},
                 {"backends", {"cpu"}},
                 {"gpus", Json::array()},
                 {"presets", Json::array()}};
    if (inventory.devices.empty()) {
        info["no_gpu"] = inventory.why_none;
    } else {
        info["backends"].push_back("cuda");
    }
    for (const gpu::DeviceInfo& device : inventory.devices) {
        info["gpus"].push_back({{"name", device.name},
                                {"sm", device.capability},
                                {"multiprocessors", device.multiprocessors},
                                {"memory_bytes", device.memory_bytes}});
    }
    for (const Preset& preset : presets()) {
        info["presets"].push_back({{"name", preset.name},
                                   {"bits", bit_length(parse_prime(preset.name))},
                                   {"p", preset.expression},
                                   {"source", preset.source}});
    }
    return info;
}

void print_text(const Json& info) {
    const auto words = [](const Json& list) {
        return fmt::format("{}", fmt::join(list.get<std::vector<std::string>>(), " "));
    };
    fmt::print("isoforge {}\n", version());
    fmt::print("back ends  {}\n", words(info["backends"]));
    fmt::print("processor  {} threads; {}\n", info["threads"].dump(),
               info["features"].empty() ? "portable kernels" : words(info["features"]));
    if (info.contains("no_gpu")) fmt::print("GPU        none: {}\n", info["no_gpu"].get<std::string>());
    for (const Json& device : info["gpus"]) {
        fmt::print("GPU        {}, sm_{}, {} multiprocessors, {} MiB\n", device["name"].get<std::string>(),
                   device["sm"].dump(), device["multiprocessors"].dump(),
                   device["memory_bytes"].get<std::size_t>() >> 20);
    }

    fmt::print("\n");
    Table table("", {{"name", "preset"}, {"bits", "bits"}, {"source", "source"}, {"p", "p"}});
    for (const Json& preset : info["presets"]) {
        constexpr std::size_t longest = 60;
        const std::string p = preset["p"];
        table.add({preset["name"].get<std::string>(), preset["bits"].get<unsigned>(),
                   preset["source"].get<std::string>(),
                   p.size() <= longest ? p : p.substr(0, longest - 3) + "..."});
    }
    table.print(Format::text);
}

class InfoCommand : public Command {
public:
    int run(Format format) override {
        (format == Format::json ? print_line : print_text)(gather());
        return done;
    }
};

const Registration<InfoCommand> registration("info",
                                             "Show the version, the processor, the GPUs and the presets",
                                             "isoforge info");

}  // namespace
}  // namespace isoforge::cli
