#include "bench/support/simulator.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace isoforge::bench {

SimulatedRun simulate_isoforge(const std::string& arguments) {
    namespace fs = std::filesystem;
    const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("isoforge");
    std::string folder = fs::temp_directory_path() / "isoforge-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot create " + folder);
    setenv("ISOFORGE_PROGRAM", program.c_str(), 1);
    setenv("ISOFORGE_SCRATCH", folder.c_str(), 1);
    const std::string command = fmt::format(
        R"(cd "$ISOFORGE_SCRATCH" && CUDASIM_STATS=counts.json "$ISOFORGE_PROGRAM" {} --backend cuda >/dev/null)",
        arguments);
    const bool failed = std::system(command.c_str()) != 0;

    std::ifstream counts(folder + "/counts.json");
    fs::remove_all(folder);
    if (failed) throw std::runtime_error("isoforge " + arguments + " failed");

    SimulatedRun run{};
    const nlohmann::json statistics = nlohmann::json::parse(counts);
    for (const auto& kernel : statistics["kernels"]) {
        run.threads += kernel["threads"].get<double>();
        run.instructions += 32 * kernel["warp_instructions"].get<double>();
    }
    return run;
}

}  // namespace isoforge::bench
