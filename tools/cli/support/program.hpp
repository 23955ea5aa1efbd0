#pragma once

#include <string_view>
#include <vector>

namespace isoforge::cli {

enum class Takes {
    one_command,
    suites,  // any number of them, and all when none is named
};

// A heading of --help, and the names of its commands in the order of their use.
struct CommandGroup {
    const char* task;
    std::vector<std::string_view> commands;
};

struct ProgramInfo {
    const char* name;
    const char* summary;
    Takes takes;
    std::vector<CommandGroup> groups = {};
};

const char* version();

// Parses the arguments, runs the registered commands that they name, and returns the exit status.
int run_program(const ProgramInfo& program, int argc, char** argv);

}  // namespace isoforge::cli
