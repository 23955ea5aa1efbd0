#include "bench/support/simulator.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/support/scratch_shell.hpp"

namespace isoforge::bench {

SimulatedRun simulate_isoforge(const std::string& arguments) {
    const ScratchShell shell;
    shell.run(
        fmt::format(R"(CUDASIM_STATS=counts.json "$BIN/isoforge" {} --backend cuda >/dev/null)", arguments));
    std::ifstream counts(shell / "counts.json");

    SimulatedRun run{};
    const nlohmann::json statistics = nlohmann::json::parse(counts);
    for (const auto& kernel : statistics["kernels"]) {
        run.threads += kernel["threads"].get<double>();
        run.instructions += 32 * kernel["warp_instructions"].get<double>();
    }
    return run;
}

}  // namespace isoforge::bench
