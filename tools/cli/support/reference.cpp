#include "tools/cli/support/reference.hpp"

#include <fmt/core.h>

#include <initializer_list>
#include <string_view>
#include <utility>

#include "host/toolkit/number/presets.hpp"

namespace isoforge::cli {
namespace {

constexpr auto conventions =
    "Results go to standard output, as a table or, with --json, as JSON Lines. Progress and errors go to "
    "standard error. "
    "A number may be decimal, hex after 0x, or an expression such as 2^372*3^239-1. "
    "A prime may also be the name of a preset; isoforge info lists them.";

constexpr auto exit_statuses =
    "0 when done, also on reaching --seconds; 2 for bad arguments or input; 1 for any other failure; "
    "130 or 143 when stopped by a signal, with the work saved.";

std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<char, const char*>> replacements) {
    std::string result;
    for (const char c : text) {
        std::string piece(1, c);
        for (const auto& [from, to] : replacements) {
            if (c == from) piece = to;
        }
        result += piece;
    }
    return result;
}

std::string usage(const ArgumentReference& argument) {
    if (!argument.is_option()) return argument.placeholder;
    return argument.placeholder.empty() ? argument.name : argument.name + " " + argument.placeholder;
}

// The words that an argument may take, between spaces, or nothing if it takes others too.
std::string choices(const ArgumentReference& argument) {
    if (argument.placeholder.find('|') != std::string::npos)
        return replaced(argument.placeholder, {{'|', " "}});
    std::string names;
    if (argument.placeholder == "PRIME" || argument.name == "--p") {
        for (const Preset& preset : presets())
            names += fmt::format("{}{}", names.empty() ? "" : " ", preset.name);
    }
    return names;
}

}  // namespace

std::string man_page(const Reference& reference) {
    // The leading \& keeps a full stop from starting a request. The rest would be typeset beyond pasting.
    const auto roff = [](std::string_view text) {
        return "\\&" +
               replaced(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'^', "\\(ha"}});
    };
    const ProgramInfo& program = reference.program;
    std::string page = fmt::format(
        ".TH {0} 1 \"\" \"isoforge {1}\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n.I "
        "COMMAND\n[\\fIOPTION\\fR]...\n"
        ".SH DESCRIPTION\n{3}\n.SH COMMANDS\n",
        program.name, version(), program.summary, roff(conventions));
    for (const CommandReference& command : reference.commands) {
        page += fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.summary));
        for (const ArgumentReference& argument : command.arguments)
            page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(usage(argument)), roff(argument.help));
        page += fmt::format(".PP\nExample:\n{}\n", roff(command.example));
    }
    return page + fmt::format(".SH EXIT STATUS\n{}\n", roff(exit_statuses));
}

std::string markdown_page(const Reference& reference) {
    const auto prose = [](std::string_view text) {
        return replaced(text, {{'*', "\\*"}, {'|', "\\|"}, {'<', "&lt;"}});
    };
    std::string page = fmt::format(
        "# The `{0}` command\n\n`{0} --describe markdown` writes this page.\n\n{1}\n\nThe exit status is "
        "{2}\n",
        reference.program.name, prose(conventions), exit_statuses);
    for (const CommandReference& command : reference.commands) {
        page += fmt::format("\n## {}\n\n{}.\n\n```sh\n{}\n```\n\n| argument | meaning |\n|---|---|\n",
                            command.name, prose(command.summary), command.example);
        for (const ArgumentReference& argument : command.arguments)
            page += fmt::format("| `{}` | {} |\n", replaced(usage(argument), {{'|', "\\|"}}),
                                prose(argument.help));
    }
    return page;
}

// Where it offers nothing, bash falls back on the names of files.
std::string bash_completion(const Reference& reference) {
    std::string after_option;
    std::string in_command;
    std::string names;
    for (const CommandReference& command : reference.commands) {
        std::string options;
        for (const ArgumentReference& argument : command.arguments) {
            if (argument.is_option()) options += argument.name + " ";
            if (argument.is_option() && !argument.placeholder.empty())
                after_option += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, argument.name,
                                            choices(argument));
        }
        in_command += fmt::format("    {}:*:-*) words='{}--help' ;;\n", command.name, options);
        for (const ArgumentReference& argument : command.arguments) {
            if (!argument.is_option())
                in_command += fmt::format("    {}:*) words='{}' ;;\n", command.name, choices(argument));
        }
        names += command.name + " ";
    }
    return fmt::format(R"(_{0}() {{
    local words
    case ${{COMP_WORDS[1]}}:$3:$2 in
{1}{2}    esac
    ((COMP_CWORD > 1)) || words='{3}--help --version'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)",
                       reference.program.name, after_option, in_command, names);
}

std::string zsh_completion(const Reference& reference) {
    const auto quoted = [](std::string_view text) {
        return replaced(text, {{'\'', "'\\''"}, {':', "\\:"}, {'[', "\\["}, {']', "\\]"}});
    };
    std::string names;
    std::string cases;
    for (const CommandReference& command : reference.commands) {
        names += fmt::format("    '{}:{}'\n", command.name, quoted(command.summary));
        cases += fmt::format("{}) _arguments", command.name);
        for (const ArgumentReference& argument : command.arguments) {
            const std::string words = choices(argument);
            const std::string value = fmt::format(":{}:{}", quoted(argument.placeholder),
                                                  words.empty() ? "_files" : "(" + words + ")");
            cases += argument.is_option()
                         ? fmt::format(" \\\n    '{}[{}]{}'", argument.name, quoted(argument.help),
                                       argument.placeholder.empty() ? "" : value)
                         : fmt::format(" \\\n    '*{}'", value);
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef {}
local -a names=(
{})
if ((CURRENT == 2)); then
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       reference.program.name, names, cases);
}

}  // namespace isoforge::cli
