// Compiles an emitted header into a program, and runs it.
#pragma once

#include <string>
#include <vector>

#include "host/finder/emit/emit.hpp"
#include "tests/support/process.hpp"

namespace isoforge::test {

using Arguments = std::vector<std::string>;

class EmittedProgram {
public:
    enum Main { driver, self_test };

    // `compiler` is a command and its flags. Any warning fails the test.
    EmittedProgram(const std::string& header, Main main, Arguments compiler);

    // `launcher` is an emulator or a checker, with its flags.
    [[nodiscard]] Outcome run(const std::string& input = "", Arguments launcher = {}) const;

private:
    ScratchDirectory directory_;
};

// Builds the driver for a request, and checks it against GMP.
void check_emitted(const emit::HeaderRequest& request, const Arguments& compiler,
                   const Arguments& launcher = {});

}  // namespace isoforge::test
