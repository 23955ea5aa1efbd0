// Counts the sm_90 machine code of the kernels that NVRTC makes. `--success` prints the counts.
#include <isoforge/program.hpp>
#include <regex>

#include "cuda/batch/program_source.hpp"
#include "cuda/batch/shape.hpp"
#include "host/library/builder/handle.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/library/batch/reference.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

struct Loop {
    std::size_t products = 0;    // 32x32->64, and those that keep one half
    std::size_t arithmetic = 0;  // everything but loads
    std::size_t issued = 0;
    std::size_t in_operations = 0;  // those of a program's products, which are calls, and of its sums
    std::size_t global_accesses = 0;
};

void require_tools() {
    if (Process({"sh", "-c", "command -v cuobjdump"}).wait().status != 0) {
        skip("this needs cuobjdump on PATH");
    }
}

ReductionPlan plan_of(const std::string& prime) { return plan_reduction(limbs_of(parse_prime(prime)), 32); }

std::string unchecked_machine_code(const gpu::KernelSource& kernel) {
    require_tools();
    if (gpu::runtime_compiler_version().empty()) skip("this needs NVRTC");
    const ScratchDirectory folder;
    gpu::DeviceInfo hopper;
    hopper.capability = 90;
    write_file(folder / "kernel.cubin", gpu::compile_kernel(kernel, hopper).image);
    return output_of({"cuobjdump", "-sass", folder / "kernel.cubin"});
}

// Also checks that nothing spills, and that the threads of a warp never part, as a branch on a value would
// make them.
std::string machine_code(const gpu::KernelSource& kernel) {
    std::string code = unchecked_machine_code(kernel);
    for (const char* opcode : {" LDL", " STL", " BSSY"}) {
        CAPTURE(kernel.name, opcode);
        CHECK(code.find(opcode) == std::string::npos);
    }
    return code;
}

struct SassLine {
    std::string opcode;
    unsigned long target;  // of a branch or a call
};
using Listing = std::map<unsigned long, SassLine>;

Listing listing_of(const std::string& code) {
    static const std::regex instruction(
        R"(^\s+/\*([0-9a-f]{4,})\*/\s+(?:@\S+ )?([A-Z]\S*)[^;]*?(0x[0-9a-f]+)?\s*;)");
    Listing listing;
    for (const std::string& line : lines_of(code)) {
        std::smatch parts;
        if (!std::regex_search(line, parts, instruction)) continue;
        listing[std::stoul(parts[1], nullptr, 16)] = {
            parts[2], parts[3].matched ? std::stoul(parts[3], nullptr, 16) : 0};
    }
    return listing;
}

// Counts one instruction, and the whole function if it is a call.
void count(Loop& loop, const Listing& listing, const SassLine& line, bool is_in_call) {
    static const std::regex product(R"(IMAD(\.WIDE.*|\.HI.*)?)");
    static const std::regex sum(R"(IADD3.*|IMAD\.X|SEL)");
    loop.products += std::regex_match(line.opcode, product) ? 1 : 0;
    loop.arithmetic += line.opcode.starts_with("LD") ? 0 : 1;
    loop.issued += 1;
    loop.in_operations += is_in_call || std::regex_match(line.opcode, sum) ? 1 : 0;
    loop.global_accesses += line.opcode.starts_with("LDG") || line.opcode.starts_with("STG") ? 1 : 0;
    if (!line.opcode.starts_with("CALL")) return;
    for (auto at = listing.find(line.target); !at->second.opcode.starts_with("RET"); ++at) {
        count(loop, listing, at->second, true);
    }
}

// Those that hold no other loop, with the fewest products first.
std::vector<Loop> inner_loops(const std::string& code) {
    const Listing listing = listing_of(code);
    std::vector<Loop> loops;
    unsigned long last_end = 0;
    for (const auto& [address, line] : listing) {
        if (line.opcode != "BRA" || line.target >= address) continue;
        if (line.target <= std::exchange(last_end, address)) continue;
        Loop loop;
        for (auto at = listing.find(line.target); at->first <= address; ++at)
            count(loop, listing, at->second, false);
        if (loop.products > 0) loops.push_back(loop);
    }
    std::ranges::sort(loops, {}, &Loop::products);
    return loops;
}

gpu::KernelSource source_of(const Program& program, const std::string& prime) {
    const isoforge_program* const handle = program;
    const core::Program& finished = static_cast<const core::ProgramHandle*>(handle)->finished.value();
    return gpu::program_source(finished.code, plan_of(prime), finished.degree);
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

TEST_CASE("a compiled ladder stays in its registers, and issues little beyond its field operations",
          "[programs]") {
    const auto [prime, degree] = GENERATE(table<std::string, unsigned>(
        {{"csidh-512", 1}, {"2^255-19", 1}, {"5*2^248-1", 2}, {"2^256-189", 2}}));
    const Program ladder = Program::ladder(Reference(prime, degree).field(), 256);
    const Loop step = inner_loops(machine_code(source_of(ladder, prime))).back();
    CAPTURE(prime, step.issued, step.in_operations, step.products);
    CHECK(step.global_accesses == 0);
    CHECK(step.issued <= 1.2 * step.in_operations);
}

TEST_CASE("so do the steps of a compiled chain", "[programs]") {
    const auto [prime, degree, base, exponent] =
        GENERATE(table<std::string, unsigned, std::uint32_t, std::uint32_t>(
            {{"5*2^248-1", 2, 2, 248}, {"sike-p434", 2, 3, 137}, {"csidh-512", 1, 587, 1}}));
    const Program chain =
        Program::chain(Reference(prime, degree).field(), std::array{isoforge_prime_power{base, exponent}}, 1);
    const std::vector<Loop> loops = inner_loops(unchecked_machine_code(source_of(chain, prime)));
    REQUIRE(loops.size() >= 2);
    for (const Loop& step : loops) {
        CAPTURE(prime, step.issued, step.in_operations, step.products);
        CHECK(step.issued <= 1.2 * step.in_operations);
    }
}

TEST_CASE("a compiled ladder that must spill still keeps its products in registers", "[programs]") {
    const Program ladder = Program::ladder(Reference("sike-p751", 2).field(), 372);
    const Loop step = inner_loops(unchecked_machine_code(source_of(ladder, "sike-p751"))).back();
    CAPTURE(step.issued, step.in_operations, step.products);
    CHECK(step.issued <= 1.2 * step.in_operations);
    CHECK(step.issued <= 2.5 * step.products);
}
