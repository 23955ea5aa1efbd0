// The seam between code for one instruction set and the rest. Each set's file is compiled with its own flags,
// so this header holds no function that the linker could take from the wrong one.
//
// An octet is eight elements of Fp2, one in each lane of a vector: the digits of the real parts, lowest
// first, then those of the imaginary parts. The lanes of its two quads alternate. Values are in Montgomery
// form.
//
// Digits are signed, and only a product carries them. It returns parts in (-p/4, 5p/4), and takes any sum of
// four such terms with at most two minus signs, which lies in (-3p, 5p). That needs R >= 768 p.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isoforge::core {

inline constexpr std::size_t max_octet_digits = 28;

struct OctetModulus {
    std::size_t digits;
    unsigned radix_bits;
    std::size_t shift;      // how many low digits of p + 1 are zero
    std::uint64_t inverse;  // -1/p mod the radix
    std::uint64_t p[max_octet_digits];
    std::uint64_t successor[max_octet_digits];
    std::uint64_t four_p[max_octet_digits];
};

// What multiplies each quad: the one in its own place, or the same one for both.
enum class QuadChoice { own, first, second };

// In all kernels, outputs may be inputs.
struct OctetProducts {
    std::size_t digits;
    void (*mul)(const OctetModulus&, std::uint64_t* r, const std::uint64_t* a, const std::uint64_t* b,
                QuadChoice of_b);
    void (*sqr)(const OctetModulus&, std::uint64_t* r, const std::uint64_t* a);
    // a / R, below p and with carried digits.
    void (*to_residues)(const OctetModulus&, std::uint64_t* r, const std::uint64_t* a);
    // A bit for each lane that holds zero.
    unsigned (*zeros)(const OctetModulus&, const std::uint64_t* a);
};

struct OctetKernels {
    using Binary = void (*)(const OctetModulus&, std::uint64_t* r, const std::uint64_t* a,
                            const std::uint64_t* b);

    const char* name;
    std::size_t lane_bytes;
    const OctetProducts* products;  // for some numbers of digits, ascending
    std::size_t sizes;
    Binary add;
    Binary sub;
    // Of each quad.
    void (*hadamard)(const OctetModulus&, std::uint64_t* r, const std::uint64_t* a);
    // Lane i of r comes from the lane that nibble i of `sources` names, where those of b are 8 to 15.
    void (*permute)(const OctetModulus&, std::uint64_t* r, const std::uint64_t* a, const std::uint64_t* b,
                    std::uint32_t sources);
};

extern const OctetKernels avx2_octets;
extern const OctetKernels ifma_octets;

}  // namespace isoforge::core
