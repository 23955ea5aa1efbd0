// Counts the sm_90 machine code of the kernels that NVRTC makes. `--success` prints the counts.
#include <regex>

#include "cuda/batch/runtime_compiler.hpp"
#include "cuda/batch/shape.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

struct Loop {
    std::size_t products = 0;    // 32x32->64, and those that keep one half
    std::size_t arithmetic = 0;  // everything but loads
};

void require_tools() {
    if (Process({"sh", "-c", "command -v cuobjdump"}).wait().status != 0) {
        skip("this needs cuobjdump on PATH");
    }
}

ReductionPlan plan_of(const std::string& prime) { return plan_reduction(limbs_of(parse_prime(prime)), 32); }

// Also checks that nothing spills, and that the threads of a warp never part, as a branch on a value would
// make them.
std::string machine_code(const std::string& kernel) {
    require_tools();
    if (gpu::runtime_compiler_version().empty()) skip("this needs NVRTC");
    const ScratchDirectory folder;
    gpu::DeviceInfo hopper;
    hopper.capability = 90;
    write_file(folder / "kernel.cubin", gpu::compile_kernel(kernel, hopper).image);
    std::string code = output_of({"cuobjdump", "-sass", folder / "kernel.cubin"});
    for (const char* opcode : {" LDL", " STL", " BSSY"}) {
        CAPTURE(kernel, opcode);
        CHECK(code.find(opcode) == std::string::npos);
    }
    return code;
}

// Those that hold no other loop, with the fewest products first.
std::vector<Loop> inner_loops(const std::string& code) {
    static const std::regex instruction(
        R"(^\s+/\*([0-9a-f]{4,})\*/\s+(?:@\S+ )?([A-Z]\S*)[^;]*?(0x[0-9a-f]+)?\s*;)");
    static const std::regex product(R"(IMAD(\.WIDE.*|\.HI.*)?)");
    std::map<unsigned long, std::string> opcodes;  // since the end of the last loop
    std::vector<Loop> loops;
    for (const std::string& line : lines_of(code)) {
        std::smatch parts;
        if (!std::regex_search(line, parts, instruction)) continue;
        const unsigned long address = std::stoul(parts[1], nullptr, 16);
        opcodes[address] = parts[2];
        if (parts[2] != "BRA" || std::stoul(parts[3], nullptr, 16) >= address) continue;
        Loop loop;
        for (auto at = opcodes.find(std::stoul(parts[3], nullptr, 16)); at != opcodes.end(); ++at) {
            loop.products += std::regex_match(at->second, product) ? 1 : 0;
            loop.arithmetic += at->second.starts_with("LD") ? 0 : 1;
        }
        if (loop.products > 0) loops.push_back(loop);
        opcodes.clear();
    }
    std::ranges::sort(loops, {}, &Loop::products);
    return loops;
}

}  // namespace

TEST_CASE("a product issues little beyond the word products that its prime needs") {
    const std::string prime = GENERATE("3^242+94", "sike-p434", "sqisign-500", "sike-p503", "csidh-512",
                                       "sike-p610", "sqisign-664", "pmns-p736", "sike-p751", "zero-word-765",
                                       "3^484+1486", "zero-word-957", "pegasis-1004", "csidh-1024");
    const ReductionPlan plan = plan_of(prime);
    const std::size_t needed = plan.words * plan.words + plan.word_products();
    const std::size_t needed_for_a_square = needed - plan.words * (plan.words - 1) / 2;
    const std::vector<Loop> loops = inner_loops(machine_code(gpu::shaped_kernel_name(plan, 1)));
    REQUIRE(loops.size() == 2);
    const Loop square = loops[0];
    const Loop product = loops[1];
    CAPTURE(prime, needed, product.products, product.arithmetic, square.products, square.arithmetic);
    CHECK(product.products <= 1.1 * needed);
    CHECK(product.arithmetic <= 1.5 * needed);
    CHECK(square.products <= 1.1 * needed_for_a_square);
}

TEST_CASE("shaped kernels for Fp2 do not spill") {
    for (const char* prime : {"sike-p751", "pegasis-1004", "csidh-1024", "dctidh-194"}) {
        machine_code(gpu::shaped_kernel_name(plan_of(prime), 2));
    }
}

TEST_CASE("no precompiled kernel spills") {
    require_tools();
    const std::string usage = output_of({"cuobjdump", "--dump-resource-usage", ISOFORGE_CUDA_LIBRARY});
    const std::regex kernel(R"(run_program\S*\s+REG:\d+ STACK:(\d+))");
    int kernels = 0;
    for (std::sregex_iterator at(usage.begin(), usage.end(), kernel), end; at != end; ++at, ++kernels) {
        CAPTURE(at->str());
        CHECK((*at)[1] == "0");
    }
    CHECK(kernels >= 42);
}

TEST_CASE("a group's rounds skip half of a square, and the low words of p + 1") {
    // Four threads of 16 words. A round of the reduction takes 8 quotient words, and each thread has 13 of
    // the 52 words of the multiplier.
    const std::vector<Loop> loops =
        inner_loops(machine_code(gpu::shaped_kernel_name(plan_of("dctidh-194"), 1)));
    REQUIRE(loops.size() == 4);
    CAPTURE(loops[1].products, loops[2].products, loops[3].products);
    CHECK(loops[1].products <= 1.05 * 8 * 13);
    CHECK(loops[2].products <= 1.05 * 16 * 17 / 2);
    CHECK(loops[3].products <= 1.05 * 16 * 16);
}
