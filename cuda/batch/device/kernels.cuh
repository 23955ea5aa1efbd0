// The arithmetic kernel. nvcc compiles it for general primes, and NVRTC for the shape of one.
#pragma once

#include "cuda/batch/device/group_field.cuh"
#include "cuda/batch/device/quadratic.cuh"
#include "cuda/batch/device/thread_field.cuh"

namespace isoforge::gpu {

template <class Field, class Element>
ISOFORGE_DEVICE void run_products(const Field& field, Element& x, const core::Step& step,
                                  const Word* factor) {
    if (step.action == core::Action::square) {
#pragma unroll 1
        for (unsigned i = 0; i < step.count; ++i) x = field.square(x);
    } else {
#pragma unroll 1
        for (unsigned i = 0; i < step.count; ++i) x = field.multiply(x, load<Element>(factor));
    }
}

template <class Base, class Element>
ISOFORGE_DEVICE void run_products(const Quadratic<Base>& field, Element& x, const core::Step& step,
                                  const Word* factor) {
#pragma unroll 1
    for (unsigned i = 0; i < step.count; ++i) {
        x = field.multiply_or_square(x, factor, step.action == core::Action::square);
    }
}

// Zero leaves the registers to ptxas. For the least group it would spill two, to fit a fifth block.
template <class Field>
inline constexpr int least_blocks = 0;
template <>
inline constexpr int least_blocks<GroupField<10>> = 4;

// Every operation, conversion and formula is a program for this kernel, so each size is compiled only once.
template <class Field>
__global__ void __launch_bounds__(block_threads, least_blocks<Field>)
    run_program(const __grid_constant__ KernelJob job) {
    using core::Action;
    using Element = typename Field::Element;
    if (own_tile() >= job.tiles) return;
    const Field field(job.modulus);
    const Count own = own_tile() * warp_threads * (sizeof(Element) / sizeof(Word)) + 2 * lane();
    const int rank = lane() & (job.modulus.group - 1);

    Element x = load<Element>(job.in + own);
#pragma unroll 1
    for (int s = 0; s < job.step_count; ++s) {
        const core::Step step = job.steps[s];
        const Word* const operand =
            static_cast<const Word*>(step.tiles) +
            (step.element == core::matching_element ? own : 2 * (step.element * job.modulus.group + rank));
        if (step.action == Action::square || step.action == Action::multiply) {
            run_products(field, x, step, operand);
        } else if constexpr (requires { field.add(x, x); }) {
            x = field.tighten(x);
            if (step.action == Action::store) {
                store(const_cast<Word*>(operand), x);
                continue;
            }
            const Element y = load<Element>(operand);
            x = step.action == Action::load  ? y
                : step.action == Action::add ? field.add(x, y)
                                             : field.subtract(x, y);
        }
    }
    store(job.out + own, field.tighten(x));
}

}  // namespace isoforge::gpu
