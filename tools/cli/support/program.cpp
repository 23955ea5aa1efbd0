#include "tools/cli/support/program.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "host/toolkit/timing/processor.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/failures.hpp"
#include "tools/cli/support/output_file.hpp"
#include "tools/cli/support/reference.hpp"

namespace isoforge::cli {
namespace {

class Cli11Options final : public Options {
public:
    Cli11Options(CLI::App& app, Format& format, Takes takes) : app_(app), format_(format) {
        app_.add_flag_callback("--json", [&format] { format = Format::json; }, "Print JSON Lines");
        if (takes != Takes::suites) return;
        allow_csv();
        add("--record", "FILE", "Also write the tables to this file, as JSON Lines", Table::record_in,
            optional);
    }

    void add(const std::string& name, const std::string& placeholder, const std::string& help, Reader read,
             Presence presence) override {
        const auto read_each = [name, read = std::move(read)](const CLI::results_t& values) {
            try {
                std::ranges::for_each(values, read);
            } catch (const std::invalid_argument& error) {
                throw InputError("{}: {}", name, error.what());
            }
            return true;
        };
        CLI::Option* option = app_.add_option(name, read_each, help)->type_name(placeholder);
        option->required(presence == required);
        if (presence == repeated)
            option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
    }

    void flag(const std::string& name, bool& target, const std::string& help) override {
        app_.add_flag(name, target, help);
    }

    void allow_csv() override {
        if (app_.get_option_no_throw("--csv") != nullptr) return;
        app_.add_flag_callback(
                "--csv", [&format = format_] { format = Format::csv; }, "Print CSV")
            ->excludes("--json");
    }

private:
    CLI::App& app_;
    Format& format_;
};

Reference reference_of(const ProgramInfo& program, const CLI::App& app) {
    Reference reference{program, {}};
    for (const CommandEntry& entry : registered_commands()) {
        CommandReference command{entry.name, entry.summary, entry.example, {}};
        for (const CLI::Option* option : app.get_subcommand(entry.name)->get_options()) {
            if (option->get_name() == "--help") continue;
            command.arguments.push_back(
                {option->get_name(), option->get_expected_min() == 0 ? "" : option->get_type_name(),
                 option->get_description() + (option->get_required() ? " (required)" : "")});
        }
        std::ranges::rotate(command.arguments, command.arguments.begin() + 1);  // --json goes last
        reference.commands.push_back(std::move(command));
    }
    return reference;
}

// CLI11 lists the commands in the order in which they were added. Those of no group come last.
void add_commands(const ProgramInfo& program, CLI::App& app) {
    std::vector<CommandEntry> rest = registered_commands();
    for (const CommandGroup& group : program.groups) {
        for (const std::string_view name : group.commands) {
            const auto entry = std::ranges::find(rest, name, &CommandEntry::name);
            if (entry == rest.end()) continue;
            app.add_subcommand(entry->name, entry->summary)->group(group.task);
            rest.erase(entry);
        }
    }
    for (const CommandEntry& entry : rest) app.add_subcommand(entry.name, entry.summary);
}

int parse_and_run(const ProgramInfo& program, int argc, char** argv) {
    CLI::App app(program.summary, program.name);
    app.set_version_flag("--version", fmt::format("{} {}", program.name, version()));
    app.require_subcommand(0, program.takes == Takes::one_command ? 1 : 0);
    Format format = Format::text;
    Cli11Options program_options(app, format, program.takes);
    std::string (*describe)(const Reference&) = nullptr;
    program_options.choice(
        "--describe", describe,
        {{"man", man_page}, {"markdown", markdown_page}, {"bash", bash_completion}, {"zsh", zsh_completion}},
        "Print the manual, or a shell's completion script");

    auto& entries = registered_commands();
    std::ranges::sort(entries, {}, [](const CommandEntry& entry) { return std::string_view(entry.name); });
    std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
    add_commands(program, app);
    for (const CommandEntry& entry : entries) {
        CLI::App* parser = app.get_subcommand(entry.name);
        parser->footer(fmt::format("Example:\n  {}", entry.example));
        Cli11Options options(*parser, format, program.takes);
        commands.emplace_back(parser, entry.create()).second->declare(options);
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : bad_input;
    }
    if (describe != nullptr) {
        fmt::print("{}", describe(reference_of(program, app)));
        return done;
    }
    const bool none_named = app.get_subcommands().empty();
    if (none_named && program.takes == Takes::one_command) {
        fmt::print(stderr, "{}", app.help());
        return bad_input;
    }
    if (program.takes == Takes::suites && format == Format::text)
        fmt::print("Processor: {}\n\n", processor_name());
    int status = done;
    for (const auto& [parser, command] : commands) {
        if (status == done && (none_named || parser->parsed())) status = command->run(format);
    }
    return status;
}

}  // namespace

const char* version() { return ISOFORGE_VERSION; }

std::vector<CommandEntry>& registered_commands() {
    static std::vector<CommandEntry> entries;
    return entries;
}

int run_program(const ProgramInfo& program, int argc, char** argv) {
    try {
        guard_against_failures(program.name);
        const int status = parse_and_run(program, argc, argv);
        flush_results();
        return status;
    } catch (const std::exception& error) {
        report_failure(error);
        return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? bad_input : failure;
    }
}

}  // namespace isoforge::cli
