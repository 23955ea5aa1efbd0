// The seam between Rns and the code for one instruction set, which is compiled with flags of its own. So this
// header holds no function that the linker could take from there.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isoforge::core {

inline constexpr std::size_t rns_lanes = 8;
// The kernels find this many sums at once, which share their loads.
inline constexpr std::size_t rns_group = 4;
// So many coefficients of a product are in flight at once, to stay in the first cache.
inline constexpr std::size_t rns_batch = 16;

// A word for each of eight moduli, or for each of eight digits.
struct alignas(64) RnsVector {
    std::uint64_t lanes[rns_lanes];
};

// The moduli m are odd, coprime and just below the radix, and M is their product. A reduction in the lanes
// divides by a power of two, rho.
struct RnsTables {
    struct Moduli {
        RnsVector m;
        RnsVector inverse;  // -1/m mod 2^64
        RnsVector weight;   // rho^4 / (M / m) mod m
    };

    std::size_t digits;  // of an element
    std::size_t digit_vectors;
    std::size_t vectors;  // of moduli
    const Moduli* moduli;
    const RnsVector* powers;     // by vector and digit: the radix to that power, mod m
    const RnsVector* cofactors;  // by vector of digits and modulus: what stands for M / m, and last for -M
};

// The residues of `size` coefficients, by vector of moduli and then by coefficient. Each row has rns_group
// zeros on both sides, which it shares with its neighbours.
struct RnsPolynomial {
    RnsVector* rows;
    std::size_t size;
};

struct RnsKernels {
    unsigned radix_bits;
    unsigned rho_bits;
    double product_ns;  // of one vector, added to a sum, on Zen 5
    // From the digits of each coefficient in turn.
    void (*convert)(const RnsTables&, RnsPolynomial r, const std::uint64_t* digits);
    // The coefficients [first, first + count) of a b, for a count up to rns_batch. Each is digit_vectors + 1
    // vectors of digits, with their carries left in. `residues` is room for vectors + 1 for each.
    void (*multiply)(const RnsTables&, RnsVector* columns, RnsPolynomial a, RnsPolynomial b,
                     std::size_t first, std::size_t count, RnsVector* residues);
};

extern const RnsKernels avx2_rns;
extern const RnsKernels ifma_rns;

}  // namespace isoforge::core
