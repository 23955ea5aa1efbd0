// A compiled circuit, as its kernels see it. ifma.cpp has flags of its own, so this header holds no function
// that the linker could take from there.
//
// A value of Fp lies in a slot, as signed digits of radix 2^52 with their carries left in them. So a sum is
// one vector instruction for eight digits. A round turns eight pairs of slots on their side, one to a lane,
// carries, multiplies by Montgomery's method, and turns the products back.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isoforge::core {

inline constexpr std::size_t circuit_lanes = 8;
inline constexpr unsigned circuit_radix = 52;
// Past this, the columns of a product crowd the factors out of the registers.
inline constexpr std::size_t most_circuit_digits = 20;
inline constexpr std::size_t least_circuit_digits = 4;

using SlotIndex = std::uint16_t;

// All that is not a product. A mask is a slot whose bits are all alike.
struct Gate {
    // Any other operation is the slot of a mask, and means r = mask ? a : b.
    enum Operation : SlotIndex { add, sub, is_zero, first_mask };

    SlotIndex r;
    SlotIndex a;  // for is_zero, a product
    SlotIndex b;
    SlotIndex operation;
};

// Some gates in order, and then r = a b / R in every lane. All factors are read before a product is written.
struct ProductRound {
    std::uint32_t gates;
    SlotIndex r[circuit_lanes];
    SlotIndex a[circuit_lanes];
    SlotIndex b[circuit_lanes];
};

// With R = 2^(52 digits). A factor plus the bias lies in [0, sqrt(p R)), so a product lies in [0, 2p).
struct CircuitModulus {
    using Digits = std::uint64_t[most_circuit_digits];

    std::size_t digits;
    std::size_t slot_words;  // whole vectors
    std::size_t shift;       // as in a ReductionPlan
    std::uint64_t inverse;   // -1/p mod the radix
    Digits p;
    Digits multiplier;  // p + 1 with a shift, or else p
    Digits bias;        // a multiple of p
};

// The slots start on a cache line. The two give the same digits.
using CircuitKernel = void(const CircuitModulus& p, std::uint64_t* slots, const Gate* gates,
                           const ProductRound* rounds, std::size_t count);
CircuitKernel run_circuit_portable;
CircuitKernel run_circuit_ifma;

// The gate is_zero, which is too rare to need vectors.
void write_zero_mask(const CircuitModulus& p, std::uint64_t* mask, const std::uint64_t* product);

}  // namespace isoforge::core
