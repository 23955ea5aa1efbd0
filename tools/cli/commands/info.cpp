#include <fmt/format.h>

#include "cuda/batch/runtime_compiler.hpp"
#include "host/finder/driver/cores.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/program.hpp"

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

void gather_gpus(Json& info) {
    const gpu::Inventory inventory = gpu_inventory();
    const std::vector<std::string> reasons = reasons_against(inventory.devices);
    for (const gpu::DeviceInfo& device : inventory.devices) {
        Json entry = {{"name", device.name},
                      {"sm", device.capability},
                      {"multiprocessors", device.multiprocessors},
                      {"memory_bytes", device.memory_bytes},
                      {"uuid", device.uuid}};
        for (const gpu::TuningSetting& setting : gpu::tuning_settings)
            entry["tuning"][setting.name] = device.tuning.*setting.value;
        if (const std::string& reason = reasons[device.ordinal]; !reason.empty()) entry["unusable"] = reason;
        info["gpus"].push_back(entry);
    }
    if (std::ranges::any_of(reasons, &std::string::empty)) {
        info["backends"].push_back("cuda");
    } else {
        info["no_gpu"] = reasons.empty() ? inventory.why_none : "no visible GPU can be used";
    }
#ifdef ISOFORGE_HAS_CUDA
    const auto or_null = [](const std::string& version) { return version.empty() ? Json() : Json(version); };
    info["cuda"] = {{"driver", or_null(gpu::driver_version())},
                    {"runtime", gpu::runtime_version()},
                    {"nvrtc", or_null(gpu::runtime_compiler_version())}};
#endif
}

Json gather() {
    Json info = {{"version", version()},
                 {"threads", driver::default_threads()},
                 {"features", processor_features()},
                 {"search_kernels", search::best_cpu_kernels().name},
                 {"backends", {"cpu"}},
                 {"gpus", Json::array()},
                 {"presets", Json::array()}};
    gather_gpus(info);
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
    if (info.contains("cuda")) {
        const auto version_of = [&](const char* part) {
            return info["cuda"][part].is_null() ? "none" : info["cuda"][part].get<std::string>();
        };
        fmt::print("CUDA       driver {}, runtime {}, NVRTC {}\n", version_of("driver"),
                   version_of("runtime"), version_of("nvrtc"));
    }
    if (info.contains("no_gpu")) fmt::print("GPU        none: {}\n", info["no_gpu"].get<std::string>());
    for (const Json& device : info["gpus"]) {
        fmt::print("GPU        {}, sm_{}, {} multiprocessors, {} MiB\n", device["name"].get<std::string>(),
                   device["sm"].dump(), device["multiprocessors"].dump(),
                   device["memory_bytes"].get<std::size_t>() >> 20);
        if (device.contains("unusable"))
            fmt::print("           cannot be used: {}\n", device["unusable"].get<std::string>());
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

const Registration<InfoCommand> info_command("info",
                                             "Show the version, the processor, the GPUs and the presets",
                                             "isoforge info");

}  // namespace
}  // namespace isoforge::cli
