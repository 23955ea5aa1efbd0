#pragma once

#include <isoforge/surface.hpp>

#include "host/library/protocols/sqisign/signature.hpp"

namespace isoforge::sqisign {

// The two curves whose product the response starts from.
enum ResponseHalf : std::size_t { challenge_half, auxiliary_half };

// One signature on its way through a verification, and the steps that concern one of its curves alone. Those
// that take a half may run for both at once. Only the constructor allocates.
class Claim {
public:
    Claim(const Field& field, const SecurityLevel& level);

    // Reads the job, and finds the basis of the key's curve, which stands in for the challenge curve's until
    // then.
    [[nodiscard]] isoforge_status open(const isoforge_sqisign_job& job);
    // From the end of a chain of degree 2^challenge_length().
    void set_challenge_curve(const isoforge_curve* codomain);
    // The hinted basis of the 2^bits-torsion.
    [[nodiscard]] bool find_basis(ResponseHalf half, std::uint32_t bits);
    [[nodiscard]] bool lift_basis(ResponseHalf half);

    [[nodiscard]] const Signature& signature() const { return signature_; }
    [[nodiscard]] std::uint32_t challenge_length() const {
        return level_.two_power - signature_.backtracking;
    }
    // The response needs a basis of the 2^torsion_bits()-torsion.
    [[nodiscard]] std::uint32_t torsion_bits(ResponseHalf half) const {
        return half == challenge_half ? signature_.matrix_bits() : signature_.steps + 2;
    }

    [[nodiscard]] const isoforge_curve* key() const { return key_; }
    [[nodiscard]] isoforge_curve* curve(ResponseHalf half) { return product_[half]; }
    // P, Q and P - Q, and the first two with their y.
    [[nodiscard]] isoforge_point* basis(ResponseHalf half, std::size_t index = 0) {
        return bases_[3 * half + index];
    }
    [[nodiscard]] isoforge_full_point* lift(ResponseHalf half, std::size_t index = 0) {
        return lifts_[2 * half + index];
    }

private:
    [[nodiscard]] bool read_curve(isoforge_curve* curve, ByteView coefficient);

    Field f_;
    const SecurityLevel& level_;
    Signature signature_;
    Element coefficient_;
    Curve key_;
    CurveArray product_;
    Points bases_;
    FullPoints lifts_;
};

}  // namespace isoforge::sqisign
