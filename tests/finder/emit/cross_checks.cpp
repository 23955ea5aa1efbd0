// What needs a cross-compiler, qemu or Valgrind, and the long lists of primes.
#include <algorithm>

#include "host/library/field/generator.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/finder/emit/oracle.hpp"
#include "tests/finder/emit/toolchain.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using emit::Target;

Arguments cross_compiler(Arguments flags) {
    flags.insert(flags.begin(), {"arm-linux-gnueabihf-gcc", "-static"});
    return flags;
}

// The addresses of the blocks of code that an ARM program runs, from the first of ours on.
std::vector<std::string> trace(const EmittedProgram& program, const std::string& input) {
    const Outcome outcome = program.run(input, {"qemu-arm", "-d", "exec,nochain"});
    REQUIRE(outcome.status == 0);
    std::vector<std::string> blocks;
    for (const std::string& line : lines_of(outcome.err)) {
        if (!blocks.empty() || line.ends_with(" main")) blocks.push_back(line.substr(line.find('[')));
    }
    REQUIRE(blocks.size() > 1000);
    return blocks;
}

}  // namespace

TEST_CASE("Emitted C agrees with GMP on primes of all shapes", "[c]") {
    for (const unsigned word_bits : {32, 64}) {
        for (const std::string& prime : primes_of_all_shapes(word_bits, 4)) {
            check_emitted({prime, Target::c, word_bits}, {"cc"});
        }
    }
    check_emitted({"csidh-9216", Target::c, 64}, {"cc", "-O1"});
    check_emitted({"2^255-19", Target::c, 64},
                  {"cc", "-fsanitize=address,undefined", "-fno-sanitize-recover"});
    check_emitted({"sqisign-248", Target::c, 64}, cross_compiler({"-O1"}), {"qemu-arm"});
}

TEST_CASE("Emitted x86-64 agrees with GMP on primes of all shapes, and Valgrind finds no leak", "[x86-64]") {
    if (!core::processor_runs_generated_kernels()) skip("this needs an x86-64 processor with BMI2 and ADX");
    for (const std::string& prime : primes_of_all_shapes(64, 6))
        check_emitted({prime, Target::x86_64, 64}, {"cc"});
    check_emitted({"csidh-9216", Target::x86_64, 64}, {"cc", "-O1"});

    const EmittedProgram program(emit::write_header({"sike-p434", Target::x86_64}), EmittedProgram::driver,
                                 {"cc", "-DDRIVER_UNDER_VALGRIND", "-O2"});
    const Outcome outcome =
        program.run(driver_record(parse_prime("sike-p434"), 64, 5, 6), {"valgrind", "-q"});
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
}

TEST_CASE("Emitted ARMv7 agrees with GMP on primes of all shapes", "[armv7]") {
    std::vector<std::string> primes = primes_of_all_shapes(32, 16);
    primes.emplace_back("pegasis-4084");
    for (const std::string& prime : primes) {
        check_emitted({prime, Target::armv7}, cross_compiler({"-marm"}), {"qemu-arm"});
        check_emitted({prime, Target::armv7}, cross_compiler({"-mthumb", "-DFP_PRODUCT_SCANNING"}),
                      {"qemu-arm"});
    }
    check_emitted({"zero-word-765", Target::armv7}, cross_compiler({"-mthumb", "-O2", "-flto"}),
                  {"qemu-arm"});
}

TEST_CASE("The ARMv7 self-test passes on a Cortex-A8", "[armv7]") {
    const EmittedProgram program(emit::write_header({"zero-word-765", Target::armv7}),
                                 EmittedProgram::self_test, cross_compiler({"-O2", "-marm"}));
    CHECK(program.run("", {"qemu-arm", "-cpu", "cortex-a8"}).out == "self-test passed\n");
}

TEST_CASE("Emitted ARMv7 takes one course on all values", "[armv7]") {
    for (const char* prime : {"2^64-59", "2^89-1"}) {
        const Integer p = parse_prime(prime);
        const std::string header = emit::write_header({prime, Target::armv7});
        const auto is_steady = [&](const Arguments& flags) {
            const EmittedProgram program(header, EmittedProgram::driver, cross_compiler(flags));
            const auto course = trace(program, driver_record(p, 32, 0, 0));
            return course == trace(program, driver_record(p, 32, p - 1, p)) &&
                   course == trace(program, driver_record(p, 32, p / 3, p / 7));
        };
        CHECK(is_steady({"-O2"}));
        CHECK_FALSE(is_steady({"-DDRIVER_LEAKS"}));
    }
}

TEST_CASE("Valgrind finds no branch or address in emitted C that depends on a value", "[c]") {
    const auto reports = [](const char* prime, unsigned word_bits, const char* flag) {
        const EmittedProgram program(emit::write_header({prime, Target::c, word_bits}),
                                     EmittedProgram::driver, {"cc", "-DDRIVER_UNDER_VALGRIND", flag});
        const Outcome outcome =
            program.run(driver_record(parse_prime(prime), word_bits, 5, 6), {"valgrind", "-q"});
        REQUIRE(outcome.status == 0);
        return outcome.err;
    };
    for (const unsigned word_bits : {32, 64}) {
        CHECK(reports("2^255-19", word_bits, "-O2").empty());
        CHECK(reports("sqisign-248", word_bits, "-O3").empty());
        CHECK(reports("2^127-1", word_bits, "-O0").empty());
    }
    CHECK_THAT(reports("2^127-1", 64, "-DDRIVER_LEAKS"), mentions("depends on uninitialised"));
}

}  // namespace isoforge::test
