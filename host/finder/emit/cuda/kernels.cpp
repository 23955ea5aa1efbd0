#include "host/finder/emit/cuda/columns.hpp"
#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"

namespace isoforge::emit {
namespace cuda {
namespace {

std::string add(std::size_t words) {
    Ptx code("r", words, true);
    const Number a = code.input("a", words);
    const Number b = code.input("b", words);
    return code.finish(code.add(a, b));
}

std::string subtract(std::size_t words) {
    Ptx code("r", words, true);
    Number a = code.input("a", words);
    const Number b = code.input("b", words);
    for (std::size_t i = 0; i < words; ++i) a[i] = code.emit(i == 0 ? "sub.cc" : "subc.cc", {a[i], b[i]});
    const PtxWord minus_borrow = code.emit("subc", {PtxWord{}, PtxWord{}});
    a.push_back(code.emit("sub", {PtxWord{}, minus_borrow}));
    return code.finish(a);
}

std::string multiply(std::size_t words) {
    Ptx code("c", 2 * words, false);
    const Number a = code.input("a", words);
    const Number b = code.input("b", words);
    EmittedColumns sum(code, 2 * words);
    for (std::size_t i = 0; i < words; ++i) sum.add_row(i, a[i], b);
    return code.finish(sum.read(0, 2 * words));
}

std::string square(std::size_t words) {
    Ptx code("c", 2 * words, false);
    const Number a = code.input("a", words);
    EmittedColumns triangle(code, 2 * words);
    for (std::size_t i = 0; i < words; ++i) triangle.add_row(2 * i + 1, a[i], {a.begin() + i + 1, a.end()});
    const Number half = triangle.read(0, 2 * words);
    code.drop_carry();

    EmittedColumns sum(code, 2 * words, code.add(half, half));
    for (std::size_t i = 0; i < words; ++i) sum.add_product(2 * i, a[i], a[i]);
    return code.finish(sum.read(0, 2 * words));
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
    Ptx code("r", plan.words, true);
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
        {"add_words", cuda::add(plan.words)},
        {"sub_words", cuda::subtract(plan.words)},
        {"mul_wide", cuda::multiply(plan.words)},
        {"sqr_wide", cuda::square(plan.words)},
        {"reduce", cuda::reduce(plan)},
        {"ending", templates::cuda_ending},
    };
}

}  // namespace isoforge::emit
