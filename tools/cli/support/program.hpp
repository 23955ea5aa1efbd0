#pragma once

namespace isoforge::cli {

enum class Takes {
    one_command,
    suites,  // any number of them, and all when none is named
};

struct ProgramInfo {
    const char* name;
    const char* summary;
    Takes takes;
};

const char* version();

// Parses the arguments, runs the registered commands that they name, and returns the exit status.
int run_program(const ProgramInfo& program, int argc, char** argv);

}  // namespace isoforge::cli
