// A program's commands and options as data, from which its man page, completions and reference are written.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/support/program.hpp"

namespace isoforge::cli {

struct ArgumentReference {
    std::string name;
    std::string placeholder;  // empty for a flag
    std::string help;

    bool is_option() const { return name.starts_with('-'); }
};

struct CommandReference {
    std::string name;
    std::string summary;
    std::string example;
    std::vector<ArgumentReference> arguments;
};

struct Reference {
    ProgramInfo program;
    std::vector<CommandReference> commands;
};

std::string man_page(const Reference& reference);
std::string markdown_page(const Reference& reference);
std::string bash_completion(const Reference& reference);
std::string zsh_completion(const Reference& reference);

}  // namespace isoforge::cli
