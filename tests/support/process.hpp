#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace isoforge::test {

struct Outcome {
    int status = 0;  // minus the signal, if one killed the process
    std::string out;
    std::string err;
    long peak_kilobytes = 0;
};

// A child process, with its standard streams in files. It is killed if nobody waits for it.
class Process {
public:
    explicit Process(std::vector<std::string> command, const std::string& input = "");
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    // Returns once standard error holds `text`, and throws if it does not within a minute.
    void await_message(const std::string& text) const;
    void send(int signal) const;
    Outcome wait();

private:
    ScratchDirectory streams_;
    pid_t id_ = 0;
};

// The standard output of a command that must succeed. Throws otherwise, with its standard error.
std::string output_of(std::vector<std::string> command, const std::string& input = "");

// A program built beside the tests: "isoforge" or "isoforge-bench".
std::string program_path(const std::string& name);

Outcome run_isoforge(std::vector<std::string> arguments, const std::string& input = "");

}  // namespace isoforge::test
