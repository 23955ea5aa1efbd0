#include "host/library/protocols/sqisign/claim.hpp"

namespace isoforge::sqisign {

Claim::Claim(const Field& field, const SecurityLevel& level)
    : f_(field), level_(level), coefficient_(f_), key_(f_), product_(f_, 2), bases_(f_, 6), lifts_(f_, 4) {}

bool Claim::read_curve(isoforge_curve* curve, ByteView coefficient) {
    return isoforge_decode(f_, coefficient_, coefficient.data(), coefficient.size()) == ISOFORGE_OK &&
           isoforge_curve_set(f_, curve, coefficient_) == ISOFORGE_OK;
}

isoforge_status Claim::open(const isoforge_sqisign_job& job) {
    if (const isoforge_status status = signature_.read(level_, job); status != ISOFORGE_OK) return status;
    if (!read_curve(key_, signature_.key_coefficient) ||
        isoforge_two_torsion_from_hint_vartime(f_, bases_[0], signature_.key_hint, level_.two_power, key_) !=
            ISOFORGE_OK) {
        return ISOFORGE_INVALID_PUBLIC_KEY;
    }
    return read_curve(curve(auxiliary_half), signature_.auxiliary_coefficient) ? ISOFORGE_OK
                                                                               : ISOFORGE_INVALID_SIGNATURE;
}

// The hint is for the model in which a step sends x = 1 to -1, where a chain's sends it to 1. No isogeny
// leads to a singular curve.
void Claim::set_challenge_curve(const isoforge_curve* codomain) {
    isoforge_curve_coefficient(f_, coefficient_, codomain);
    f_.negate(coefficient_, coefficient_);
    isoforge_curve_set(f_, curve(challenge_half), coefficient_);
}

bool Claim::find_basis(ResponseHalf half, std::uint32_t bits) {
    const std::uint8_t hint = half == challenge_half ? signature_.challenge_hint : signature_.auxiliary_hint;
    return isoforge_two_torsion_from_hint_vartime(f_, basis(half), hint, bits, curve(half)) == ISOFORGE_OK;
}

bool Claim::lift_basis(ResponseHalf half) {
    return isoforge_lift_basis(f_, lift(half), basis(half), curve(half)) == ISOFORGE_OK;
}

}  // namespace isoforge::sqisign
