// Products of polynomials over Fp in a residue number system, with a modulus of one word in each vector lane.
// A product of two coefficients is then linear in their length, and about a hundredth of a product in Fp at
// 1792 bits. The quadratic work is the way in and out, once for each coefficient: two products of a matrix
// and a vector, the second by the explicit Chinese remainder theorem, straight to a value mod p.
#pragma once

#include "host/library/field/field.hpp"
#include "host/library/field/montgomery_constants.hpp"
#include "host/library/field/rns/kernels.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

// It is immutable, and only sizes steer its work.
class Rns {
public:
    // The tables grow as the square of the length. At this one they take 0.8 MB with AVX2.
    static constexpr std::size_t most_limbs = 64;
    static constexpr std::size_t least_limbs = 4;
    // Of the shorter factor.
    static constexpr std::size_t most_terms = 960;

    // `field` is the Fp of these constants, and outlives this.
    Rns(const Field& field, const MontgomeryConstants& constants, const RnsKernels& kernels);
    Rns(const Rns&) = delete;
    Rns& operator=(const Rns&) = delete;

    // The residues of `size` elements, in `room` of polynomial_limbs(size).
    RnsPolynomial convert(Limb* room, const Limb* elements, std::size_t size, Scratch scratch) const;
    [[nodiscard]] std::size_t polynomial_limbs(std::size_t size) const;
    // What convert() returned for this room.
    [[nodiscard]] static RnsPolynomial polynomial_in(Limb* room, std::size_t size);
    // The coefficients [first, first + count) of a b, as elements.
    void multiply(Limb* r, RnsPolynomial a, RnsPolynomial b, std::size_t first, std::size_t count,
                  Scratch scratch) const;
    // For either, on up to `size` coefficients.
    [[nodiscard]] std::size_t scratch_limbs(std::size_t size) const;

    // The time of so many coefficients in and out, and of `terms` products of them, in wide products.
    [[nodiscard]] double cost(double inputs, double outputs, double terms) const;

private:
    void set_moduli(std::span<const Limb> moduli);
    void set_cofactors(std::span<const Limb> moduli);
    void cut(Limb* digits, const Limb* element) const;
    void finish(Limb* r, const Limb* columns, Limb* value) const;

    const Field& f_;
    const MontgomeryConstants& constants_;
    const RnsKernels& kernels_;
    RnsTables tables_{};
    std::vector<RnsTables::Moduli> moduli_;
    std::vector<RnsVector> powers_;
    std::vector<RnsVector> cofactors_;
};

}  // namespace isoforge::core
