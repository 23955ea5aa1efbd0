#include "tests/finder/emit/toolchain.hpp"

#include <utility>

#include "host/toolkit/number/presets.hpp"
#include "tests/finder/emit/oracle.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {

EmittedProgram::EmittedProgram(const std::string& header, Main main, Arguments compiler) {
    const std::string path = directory_ / "fp.h";
    write_file(path, header);
    compiler.insert(compiler.end(), {"-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror", "-o",
                                     directory_ / "program", "-x", "c"});
    const Arguments source = main == driver
                                 ? Arguments{"-include", path, source_path("tests/finder/emit/driver.h")}
                                 : Arguments{"-DFP_SELF_TEST_MAIN", path};
    compiler.insert(compiler.end(), source.begin(), source.end());
    const Outcome built = Process(compiler).wait();
    INFO(built.err);
    REQUIRE(built.status == 0);
}

Outcome EmittedProgram::run(const std::string& input, Arguments launcher) const {
    launcher.push_back(directory_ / "program");
    return Process(std::move(launcher), input).wait();
}

void check_emitted(const emit::HeaderRequest& request, const Arguments& compiler, const Arguments& launcher) {
    const unsigned word_bits = request.word_bits.value_or(32);
    CAPTURE(request.prime, word_bits, compiler);
    const EmittedProgram program(emit::write_header(request), EmittedProgram::driver, compiler);
    const auto driver = [&](const std::string& records) {
        const Outcome outcome = program.run(records, launcher);
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    };
    const Integer p = parse_prime(request.prime);
    check_driver(driver, p, word_bits, bit_length(p) <= 1024);
}

}  // namespace isoforge::test
