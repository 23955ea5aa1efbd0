#include "host/finder/emit/cuda/columns.hpp"
#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"

namespace isoforge::emit {
namespace cuda {
namespace {

constexpr std::size_t karatsuba_words = 16;  // where the batch kernels take that step

// What a header of the batch kernels has in its namespace, as the text of a template.
std::string declarations_in(std::string_view header) {
    constexpr std::string_view opening = "namespace isoforge::gpu {\n";
    const std::size_t start = header.find(opening) + opening.size();
    const std::string_view inside = header.substr(start, header.rfind("\n}") - start);
    return replaced(replaced(inside, "@", "@@"), "ISOFORGE_DEVICE", "__device__ __forceinline__");
}

// Of fp_mul_wide. A test holds this to what ptxas makes of it.
std::size_t product_instructions(std::size_t words) {
    const auto schoolbook = [](std::size_t n) { return n * n + 3 * n; };
    if (words < karatsuba_words) return schoolbook(words);
    const std::size_t low = (words + 1) / 2;
    return 2 * schoolbook(low) + schoolbook(words - low) + 11 * low;
}

// A row costs its products and the ends of two chains, so rows should be long. Where a step is wide enough,
// they run along its quotient, and a zero word of the multiplier is a whole row less.
void add_step(EmittedColumns& sum, std::size_t column, const Number& quotient, const Number& multiplier) {
    const bool along_quotient = 2 * quotient.size() > multiplier.size();
    for (const PtxWord& scale : along_quotient ? multiplier : quotient) {
        sum.add_row(column++, scale, along_quotient ? quotient : multiplier);
    }
}

std::string reduce(const ReductionPlan& plan) {
    Ptx code("r", plan.words);
    const Number c = code.input("c", 2 * plan.words);
    Number multiplier;
    for (const std::uint64_t word : plan.multiplier) multiplier.push_back(constant(word));

    // The high half of c comes last, so that each chain ends at a word with room for its carry.
    EmittedColumns sum(code, 2 * plan.words + 1, {c.begin(), c.begin() + plan.words});
    std::size_t row = 0;
    for (const std::size_t width : plan.steps) {
        Number quotient = sum.read(row, width);
        if (!plan.is_large_radix()) quotient[0] = code.emit("mul.lo", {quotient[0], constant(plan.inverse)});
        add_step(sum, row + plan.shift, quotient, multiplier);
        row += width;
    }
    const Number high = sum.read(plan.words, plan.words + 1);
    code.drop_carry();
    return code.finish(code.add(high, {c.begin() + plan.words, c.end()}));
}

}  // namespace
}  // namespace cuda

Parts cuda_parts(const ReductionPlan& plan) {
    return {
        {"compile", "nvcc -x cu"},
        {"function", "[[maybe_unused]] static __device__ __forceinline__"},
        {"large_function", "[[maybe_unused]] static __device__ __noinline__ inline"},
        {"constant", "static __constant__ const"},
        {"unroll", "#pragma unroll"},
        {"rolled", "#pragma unroll 1\n"},
        {"kernels", templates::cuda_kernels},
        {"batch_product",
         cuda::declarations_in(templates::carry) + cuda::declarations_in(templates::product)},
        {"product_method", plan.words < cuda::karatsuba_words ? "schoolbook" : "karatsuba"},
        {"reduce", cuda::reduce(plan)},
        {"ending", templates::cuda_ending},
    };
}

// The two halves of a word product are one instruction, and the moves at the end are none.
std::size_t cuda_instructions(const ReductionPlan& plan) {
    const std::string reduction = cuda::reduce(plan);
    return cuda::product_instructions(plan.words) + occurrences(reduction, ".u32 t") -
           occurrences(reduction, ".hi") + (plan.is_subtractionless() ? 0 : 2 * plan.words);
}

}  // namespace isoforge::emit
