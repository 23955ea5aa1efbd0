#pragma once

namespace isoforge::cli {

enum class Takes {
    one_command,
    suites,  // any number of them, and all when none is named
};

struct Program {
    const char* name;
    const char* summary;
    Takes takes;
};

const char* version();

// Parses the arguments, runs the registered commands that they name, and returns the exit status.
int run_program(const Program& program, int argc, char** argv);

}  // namespace isoforge::cli
