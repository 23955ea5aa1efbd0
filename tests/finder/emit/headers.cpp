// What needs no more than the host's C compiler.
#include <fmt/core.h>

#include <sstream>

#include "host/library/field/generator.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/finder/emit/oracle.hpp"
#include "tests/finder/emit/toolchain.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using emit::Target;

struct Instructions {
    std::size_t multiplications = 0, additions = 0, transfers = 0;

    std::size_t total() const { return multiplications + additions + transfers; }
};

// In the ARMv7 function that follows `marker`.
Instructions count_instructions(const std::string& header, const std::string& marker) {
    const std::size_t start = header.find("__asm__(", header.find(marker));
    Instructions counts;
    for (const std::string& line : lines_of(header.substr(start, header.find(");", start) - start))) {
        std::string operation;
        std::istringstream(line) >> operation;
        if (!operation.starts_with('"') || operation.starts_with("\".")) continue;
        operation = operation.substr(1, 3);
        const bool multiplies = operation == "mul" || operation == "umu" || operation == "uma";
        const bool adds = operation == "add" || operation == "adc" || operation == "cmp";
        ++(multiplies ? counts.multiplications : adds ? counts.additions : counts.transfers);
    }
    return counts;
}

}  // namespace

TEST_CASE("Emitted C agrees with GMP") {
    for (const char* prime : {"3", "2^64-2^32+1", "2^256-2^224+2^192+2^96-1", "zero-word-765"}) {
        for (const unsigned word_bits : {32, 64}) check_emitted({prime, Target::c, word_bits}, {"cc"});
    }
    check_emitted({"sike-p434", Target::c, 64}, {"cc", "-O2"});
    check_emitted({"2^255-19", Target::c, 64}, {"cc", "-U__SIZEOF_INT128__"});
}

TEST_CASE("Emitted x86-64 agrees with GMP") {
    if (!core::processor_runs_generated_kernels()) skip("this needs an x86-64 processor with BMI2 and ADX");
    // Fp2 by sums, by Karatsuba with shared code, and without a spare bit; no Fp2; products that call their
    // parts.
    for (const char* prime : {"sqisign-248", "sike-p751", "2^256-2^224+2^192+2^96-1", "2^255-19", "2^1279-1"})
        check_emitted({prime, Target::x86_64, 64}, {"cc"});
}

TEST_CASE("The x86-64 kernels may stand in a file of their own, which a shared library can hold") {
    if (!core::processor_runs_generated_kernels()) skip("this needs an x86-64 processor with BMI2 and ADX");
    const emit::EmittedFiles files = emit::write_header_and_assembly({"sike-p751", Target::x86_64});
    CHECK_THAT(files.header, !mentions("mulx"));
    const ScratchDirectory folder;
    write_file(folder / "fp.s", files.assembly);
    const EmittedProgram program(files.header, EmittedProgram::self_test, {"cc", folder / "fp.s"});
    CHECK(program.run().out == "self-test passed\n");
    const Outcome linked =
        Process({"cc", "-shared", "-Wl,-z,text,--fatal-warnings", "-o", folder / "fp.so", folder / "fp.s"})
            .wait();
    CHECK(linked.status == 0);

    // With no jump, nothing in the kernels can depend on a value.
    CHECK_THAT(files.assembly, mentions("\n    mulx") && !mentions("\n    j"));
}

TEST_CASE("The self-test fails once Fp2 or the inversion is wrong") {
    using Fault = std::pair<std::string, std::string>;
    for (const auto& [right, wrong] :
         {Fault{"fp_sub_wide(reals, reals, imaginaries);", ""}, Fault{"fp_make_exact(&second, d, e);", ""}}) {
        std::string header = emit::write_header({"2^127-1"});
        header.replace(header.find(right), right.size(), wrong);
        CHECK(EmittedProgram(header, EmittedProgram::self_test, {"cc"}).run().out == "self-test FAILED\n");
    }
}

TEST_CASE("The self-test passes, and fails once a kernel is wrong") {
    std::string header = emit::write_header({"sike-p434"});
    const Outcome sound = EmittedProgram(header, EmittedProgram::self_test, {"cc"}).run();
    CHECK(sound.status == 0);
    CHECK(sound.out == "self-test passed\n");

    const std::string step = "fp_adc(&top, carry,";
    header.replace(header.find(step), step.size(), "fp_adc(&top, 0,");
    const Outcome broken = EmittedProgram(header, EmittedProgram::self_test, {"cc"}).run();
    CHECK(broken.status == 1);
    CHECK(broken.out == "self-test FAILED\n");
}

TEST_CASE("Headers with different prefixes share a file") {
    const std::string source =
        emit::write_header({"2^61-1", Target::c, 32, "small"}) +
        emit::write_header({"2^127-1", Target::c, 64, "fp_big"}) +
        "int main(void) { return small_self_test() | fp_big_self_test() |\n"
        "                        (SMALL_BITS != 61) | (FP_BIG_WORDS != 2) | small2_is_zero(&small2_one); }\n";
    CHECK(EmittedProgram(source, EmittedProgram::self_test, {"cc"}).run().status == 0);
}

TEST_CASE("Both ARMv7 reductions multiply just as often as the plan says") {
    for (const std::string& prime : primes_of_all_shapes(32, 20)) {
        CAPTURE(prime);
        const std::string header = emit::write_header({prime, Target::armv7});
        const std::size_t planned = plan_reduction(limbs_of(parse_prime(prime)), 32).word_products();
        CHECK(count_instructions(header, "Algorithm 1").multiplications == planned);
        CHECK(count_instructions(header, "Algorithm 2").multiplications == planned);
    }
}

TEST_CASE("The count of an ARMv7 product is that of its two kernels") {
    const std::string header = emit::write_header({"zero-word-765", Target::armv7});
    CHECK(emit::instructions_in_product(parse_prime("zero-word-765"), Target::armv7) ==
          count_instructions(header, "void fp_mul_wide").total() +
              count_instructions(header, "Algorithm 2").total());
    CHECK_FALSE(emit::instructions_in_product(parse_prime("2^2203-1"), Target::cuda));
}

TEST_CASE("ARMv7 improves on Table 2 of Bos and Friedberger", "[table]") {
    struct Row {
        const char* prime;
        const char* algorithm;
        std::size_t their_multiplications, their_total;
    };
    const char* const no_zero_word = "2^391*19^88-1";
    for (const auto& [prime, algorithm, their_multiplications, their_total] :
         {Row{"sike-p751", "Algorithm 1", 312, 2491}, Row{no_zero_word, "Algorithm 1", 288, 2314},
          Row{"zero-word-765", "Algorithm 1", 264, 2144}, Row{no_zero_word, "Algorithm 2", 288, 1736},
          Row{"zero-word-765", "Algorithm 2", 264, 1730}}) {
        const Instructions ours = count_instructions(emit::write_header({prime, Target::armv7}), algorithm);
        fmt::print("{}, {}: {} multiplications, {} additions, {} loads, stores and moves, {} in all\n", prime,
                   algorithm, ours.multiplications, ours.additions, ours.transfers, ours.total());
        CHECK(ours.multiplications == their_multiplications);
        CHECK(ours.total() <= their_total);
    }
    const std::string best = emit::write_header({"zero-word-765", Target::armv7});
    CHECK(4 * count_instructions(best, "Algorithm 2").total() <= 3 * 1730);
}

}  // namespace isoforge::test
