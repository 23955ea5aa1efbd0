// Counts the sm_90 machine code of the kernels that NVRTC makes. `--success` prints the counts.
#include <regex>

#include "cuda/batch/runtime_compiler.hpp"
#include "cuda/batch/shape.hpp"
#include "host/number/presets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

struct Loop {
    std::size_t products = 0;    // 32x32->64, and those that keep one half
    std::size_t arithmetic = 0;  // everything but loads
    std::size_t spills = 0;
};

std::string machine_code(const ReductionPlan& plan) {
    const ScratchDirectory folder;
    write_file(folder / "kernel.ptx", gpu::compile_kernel(gpu::shaped_kernel_name(plan, 1)).ptx);
    output_of({"ptxas", "-arch=sm_90", folder / "kernel.ptx", "-o", folder / "kernel.cubin"});
    return output_of({"cuobjdump", "-sass", folder / "kernel.cubin"});
}

// In the order in which they end: the squaring, the product, and then the loop round both.
std::vector<Loop> loops_of(const std::string& code) {
    static const std::regex instruction(
        R"(^\s+/\*([0-9a-f]{4,})\*/\s+(?:@\S+ )?([A-Z]\S*)[^;]*?(0x[0-9a-f]+)?\s*;)");
    static const std::regex product(R"(IMAD(\.WIDE.*|\.HI.*)?)");
    std::map<unsigned long, std::string> opcodes;
    std::vector<Loop> loops;
    for (const std::string& line : lines_of(code)) {
        std::smatch parts;
        if (!std::regex_search(line, parts, instruction)) continue;
        const unsigned long address = std::stoul(parts[1], nullptr, 16);
        opcodes[address] = parts[2];
        if (parts[2] != "BRA" || std::stoul(parts[3], nullptr, 16) >= address) continue;
        Loop& loop = loops.emplace_back();
        for (auto at = opcodes.find(std::stoul(parts[3], nullptr, 16)); at != opcodes.end(); ++at) {
            loop.products += std::regex_match(at->second, product) ? 1 : 0;
            loop.arithmetic += at->second.starts_with("LD") ? 0 : 1;
            loop.spills += at->second.starts_with("LDL") || at->second.starts_with("STL") ? 1 : 0;
        }
    }
    return loops;
}

}  // namespace

TEST_CASE("a product issues little beyond the word products that its prime needs") {
    const std::string prime = GENERATE("3^242+94", "sike-p434", "sqisign-500", "sike-p503", "csidh-512",
                                       "sike-p610", "sqisign-664", "pmns-p736", "sike-p751", "zero-word-765",
                                       "3^484+1486", "zero-word-957", "pegasis-1004", "csidh-1024");
    if (Process({"sh", "-c", "command -v ptxas && command -v cuobjdump"}).wait().status != 0) {
        skip("this needs ptxas and cuobjdump on PATH");
    }
    const ReductionPlan plan = plan_reduction(limbs_of(parse_prime(prime)), 32);
    const std::size_t needed = plan.words * plan.words + plan.word_products();
    const std::vector<Loop> loops = loops_of(machine_code(plan));
    REQUIRE(loops.size() == 3);
    const Loop square = loops[0];
    const Loop product = loops[1];
    CAPTURE(prime, needed, product.products, product.arithmetic, square.products, square.arithmetic);
    const std::size_t known_spills = prime == "pegasis-1004" ? 2 : 0;  // see docs/figures/batch.md
    CHECK(product.spills + square.spills <= known_spills);
    CHECK((product.products <= 1.1 * needed && product.arithmetic <= 1.5 * needed &&
           square.products < product.products));
}
