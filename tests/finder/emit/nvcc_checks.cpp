// What runs nvcc afresh: many primes, and counts of machine code.
#include <fmt/core.h>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/finder/emit/oracle.hpp"
#include "tests/finder/emit/toolchain.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

// Compiles the header of a prime, followed by `source`, to the file "output".
void compile(const ScratchDirectory& folder, const std::string& prime, const std::string& source,
             Arguments flags) {
    write_file(folder / "source.cu", emit::write_header({prime, emit::Target::cuda}) + source);
    flags.insert(flags.begin(),
                 {ISOFORGE_NVCC, "-Werror", "all-warnings", "-o", folder / "output", folder / "source.cu"});
    output_of(flags);
}

Arguments simulated_flags() {
    return {"-arch=compute_90", "-cudart", "shared", "-Xlinker", ISOFORGE_CUDA_RPATH};
}

struct Instructions {
    std::size_t products = 0, all = 0, branches = 0;
};

// Of a kernel that multiplies this many times in a row.
Instructions count_instructions(const std::string& prime, int repeats) {
    const ScratchDirectory folder;
    compile(folder, prime, R"(
        __global__ void kernel(fp_element* x) {
            fp_element a = x[2 * threadIdx.x], b = x[2 * threadIdx.x + 1];
            #pragma unroll
            for (int i = 0; i < REPEATS; ++i) fp_mul(&a, &a, &b);
            x[2 * threadIdx.x] = a;
        })",
            {"-arch=sm_90", "-cubin", fmt::format("-DREPEATS={}", repeats), "-Xptxas", "--warn-on-spills"});
    Instructions counts;
    for (const std::string& line : lines_of(output_of({"cuobjdump", "-sass", folder / "output"}))) {
        const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
        counts.all += has(";") && !has("NOP") ? 1 : 0;
        counts.branches += has("BRA") && has("@") ? 1 : 0;
        counts.products += has("IMAD.WIDE") || has("IMAD.HI") || has("IMAD ") ? 1 : 0;
    }
    return counts;
}

}  // namespace

TEST_CASE("Emitted CUDA agrees with GMP on primes of all shapes") {
    std::vector<std::string> primes = primes_of_all_shapes(32, 6);
    std::erase_if(primes, [](const std::string& prime) { return bit_length(parse_prime(prime)) > 512; });
    primes.emplace_back("pegasis-2026");
    const std::string driver_source = read_file(source_path("tests/finder/emit/driver.h"));
    for (const std::string& prime : primes) {
        CAPTURE(prime);
        const ScratchDirectory folder;
        compile(folder, prime, driver_source, simulated_flags());
        const auto driver = [&](const std::string& records) {
            return output_of({source_path("tests/on-device"), folder / "output"}, records);
        };
        const Integer p = parse_prime(prime);
        check_driver(driver, p, 32, bit_length(p) <= 256, bit_length(p) <= 256);
    }
}

TEST_CASE("The CUDA self-test builds as a program") {
    const ScratchDirectory folder;
    Arguments flags = simulated_flags();
    flags.emplace_back("-DFP_SELF_TEST_MAIN");
    compile(folder, "sqisign-248", "", flags);
    const std::string verdict = output_of({source_path("tests/on-device"), folder / "output"});
    CHECK(verdict == "self-test passed\n");
}

TEST_CASE("A product on sm_90 has Karatsuba's word products, no branch, and about the predicted length",
          "[instructions]") {
    if (Process({"sh", "-c", "command -v cuobjdump && command -v nvdisasm"}).wait().status != 0) {
        skip("this needs cuobjdump and nvdisasm on PATH");
    }
    for (const char* prime :
         {"zero-word-765", "zero64-761", "unit64-762", "2^391*19^88-1", "sike-p751", "2^255-19"}) {
        const ReductionPlan plan = plan_reduction(limbs_of(parse_prime(prime)), 32);
        const Instructions once = count_instructions(prime, 1);
        const Instructions twice = count_instructions(prime, 2);
        const std::size_t products = twice.products - once.products;
        const std::size_t all = twice.all - once.all;
        fmt::print("{}: {} multiplications, {} instructions\n", prime, products, all);
        const std::size_t square = plan.words * plan.words;
        CHECK(products <= (plan.words >= 16 ? 3 * square / 4 : square) + plan.word_products() + 2);
        CHECK(twice.branches == 0);
        const std::size_t predicted =
            emit::instructions_in_product(parse_prime(prime), emit::Target::cuda).value_or(0);
        CHECK(10 * (std::max(all, predicted) - std::min(all, predicted)) <= all);
        // Beside its product, the kernel has three loads or stores a word, its addresses, and Karatsuba's sum
        // of the halves of b, which a second product does not repeat.
        CHECK(once.all <= all + 4 * plan.words + 12);
    }
}

}  // namespace isoforge::test
