#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

namespace isoforge::test {

Process::Process(std::vector<std::string> command, const std::string& input) {
    write_file(streams_ / "in", input);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, (streams_ / "in").c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT,
                                     0600);

    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
    const int error = posix_spawnp(&id_, command.at(0).c_str(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
}

Process::~Process() {
    if (id_ == 0) return;
    send(SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Process::await_message(const std::string& text) const {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (read_file(streams_ / "err").find(text) == std::string::npos) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("never printed: " + text);
        std::this_thread::sleep_for(5ms);
    }
}

void Process::send(int signal) const {
    if (id_ != 0) kill(id_, signal);
}

Outcome Process::wait() {
    int status = 0;
    rusage usage{};
    wait4(std::exchange(id_, 0), &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(streams_ / "out"),
            read_file(streams_ / "err"), usage.ru_maxrss};
}

std::string output_of(std::vector<std::string> command, const std::string& input) {
    const std::string program = command.at(0);
    Outcome outcome = Process(std::move(command), input).wait();
    if (outcome.status == skipped) skip(outcome.out);
    if (outcome.status != 0)
        throw std::runtime_error(program + " ended with status " + std::to_string(outcome.status) + ":\n" +
                                 outcome.err);
    return std::move(outcome.out);
}

std::string program_path(const std::string& name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

Outcome run_isoforge(std::vector<std::string> arguments, const std::string& input) {
    arguments.insert(arguments.begin(), program_path("isoforge"));
    return Process(std::move(arguments), input).wait();
}

}  // namespace isoforge::test
