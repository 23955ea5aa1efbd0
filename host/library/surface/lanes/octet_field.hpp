#pragma once

#include <isoforge/batch.h>

#include <array>
#include <optional>

#include "host/library/field/field.hpp"
#include "host/library/integer/slots.hpp"
#include "host/library/surface/lanes/octet_kernels.hpp"

namespace isoforge::core {

// Element i of an octet is place i % 4 of quad i / 4.
constexpr unsigned lane_of_element(unsigned element) { return element % 4 * 2 + element / 4; }

// The element from which each element of a result comes, where those of a second octet are 8 to 15.
struct OctetShuffle {
    consteval OctetShuffle(std::initializer_list<unsigned> elements) {
        for (unsigned to = 0; const unsigned from : elements)
            sources |= (from / 8 * 8 + lane_of_element(from % 8)) << 4 * lane_of_element(to++);
    }

    std::uint32_t sources = 0;
};

// Which elements of an octet are zero.
struct OctetZeros {
    [[nodiscard]] Mask at(unsigned element) const {
        return mask_of_bit(lanes >> lane_of_element(element) & 1);
    }
    [[nodiscard]] Mask in_quad(unsigned quad) const { return mask_of_nonzero(lanes & 0x55U << quad); }

    unsigned lanes;
};

// Fp2 on eight elements at once, with the lazy sums of octet_kernels.hpp. Octets start on a cache line.
// Outputs may be inputs, and nothing here allocates or branches on a value.
class OctetField {
public:
    // Empty if the processor lacks these lanes, or they have no kernels for so long a prime.
    static std::optional<OctetField> create(const Field& f, isoforge_lanes lanes);

    [[nodiscard]] const char* name() const { return kernels_.name; }
    [[nodiscard]] std::size_t limbs() const { return 2 * modulus_.digits * kernels_.lane_bytes; }

    void add(Limb* r, const Limb* a, const Limb* b) const { kernels_.add(modulus_, r, a, b); }
    void sub(Limb* r, const Limb* a, const Limb* b) const { kernels_.sub(modulus_, r, a, b); }
    void hadamard(Limb* r, const Limb* a) const { kernels_.hadamard(modulus_, r, a); }
    void shuffle(Limb* r, const Limb* a, const Limb* b, OctetShuffle order) const {
        kernels_.permute(modulus_, r, a, b, order.sources);
    }
    void shuffle(Limb* r, const Limb* a, OctetShuffle order) const { shuffle(r, a, a, order); }
    void mul(Limb* r, const Limb* a, const Limb* b, QuadChoice of_b = QuadChoice::own) const {
        products_.mul(modulus_, r, a, b, of_b);
    }
    void sqr(Limb* r, const Limb* a) const { products_.sqr(modulus_, r, a); }
    [[nodiscard]] OctetZeros zeros(const Limb* a) const { return {products_.zeros(modulus_, a)}; }

    // Between an octet and eight elements of the field in a row. `spare` is another octet.
    void load(Limb* r, const Limb* elements) const;
    void store(Limb* elements, const Limb* a, Limb* spare) const;

private:
    OctetField(const Field& f, const OctetKernels& kernels, const OctetProducts& products,
               unsigned radix_bits);

    void set_lane(Limb* octet, unsigned lane, const Limb* residues) const;
    void get_lane(Limb* residues, const Limb* octet, unsigned lane) const;

    const Field& f_;
    const OctetKernels& kernels_;
    const OctetProducts& products_;
    OctetModulus modulus_{};
    Slots r_squared_;
};

}  // namespace isoforge::core
