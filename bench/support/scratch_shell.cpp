#include "bench/support/scratch_shell.hpp"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

namespace isoforge::bench {

ScratchShell::ScratchShell(const std::filesystem::path& parent) {
    std::string name = absolute(parent) / "isoforge-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    folder_ = name;
}

ScratchShell::~ScratchShell() {
    std::error_code ignored;
    remove_all(folder_, ignored);
}

ScratchShell::Ran ScratchShell::attempt(const std::string& command) const {
    const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::string script = R"(BIN=$1 && cd "$2" && exec >output && )" + command;
    const std::array<const char*, 7> words{"sh",           "-c", script.c_str(), "sh", programs.c_str(),
                                           folder_.c_str()};
    pid_t shell = 0;
    if (posix_spawnp(&shell, "sh", nullptr, nullptr, const_cast<char* const*>(words.data()), environ) != 0)
        throw std::runtime_error("cannot start a shell");
    int status = 0;
    rusage usage{};
    wait4(shell, &status, 0, &usage);

    Ran ran{status == 0, {}, usage.ru_maxrss / 1024};
    std::ifstream output(folder_ / "output");
    for (std::string line; std::getline(output, line);) ran.last_line = line;
    return ran;
}

ScratchShell::Ran ScratchShell::run(const std::string& command) const {
    Ran ran = attempt(command);
    if (!ran.succeeded) throw std::runtime_error("this failed: " + command);
    return ran;
}

}  // namespace isoforge::bench
