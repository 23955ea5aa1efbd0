#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "tools/cli/support/options.hpp"
#include "tools/cli/support/table.hpp"

namespace isoforge::cli {

enum ExitStatus { done = 0, failure = 1, bad_input = 2 };

// A command of isoforge, or a suite of isoforge-bench. An exception from run() is printed and ends the
// program: std::invalid_argument (InputError) with bad_input, any other with failure.
class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Options& /*options*/) {}
    virtual int run(Format format) = 0;
};

struct CommandEntry {
    const char* name;
    const char* summary;
    const char* example;
    std::function<std::unique_ptr<Command>()> create;
};

std::vector<CommandEntry>& registered_commands();

// A constant of this type, in the command's own file, adds the command to the program.
template <class CommandType>
struct Registration {
    Registration(const char* name, const char* summary, const char* example) {
        registered_commands().push_back(
            {name, summary, example, [] { return std::make_unique<CommandType>(); }});
    }
};

}  // namespace isoforge::cli
