#pragma once

#include "host/library/protocols/csidh/key_space.hpp"
#include "host/library/protocols/csidh/parameters.hpp"

namespace isoforge::csidh {

// One batch during a constant-time walk. Its next step is for the first of its primes whose exponent is not
// yet zero, or else a dummy. Which prime that is, and its side, steer no branch and no address.
class HiddenBatch {
public:
    HiddenBatch(const Parameters& parameters, const PrimeBatch& batch, std::span<const std::int16_t> secret);

    // These are public.
    [[nodiscard]] const PrimeBatch& batch() const { return batch_; }
    [[nodiscard]] bool is_done() const { return steps_taken_ == batch_.bound; }

    [[nodiscard]] std::uint32_t prime() const;
    [[nodiscard]] bool is_on_twist() const { return exponent() >> 63 != 0; }
    [[nodiscard]] bool is_dummy() const { return core::mask_of_zero(exponent()) != 0; }
    // A kernel is infinity with the chance 1 / prime. This throws away enough other steps, by a uniform
    // fraction, that every prime fails as often as the batch's least.
    [[nodiscard]] core::Mask loses_toss(core::Limb fraction) const;

    // From the order of P, these take the next step's prime, and all the others of the batch.
    void clear_chosen(isoforge_point* p, const isoforge_curve* curve) const;
    void clear_others(isoforge_point* p, const isoforge_curve* curve) const;

    void count_step();

private:
    void choose();
    [[nodiscard]] core::Limb exponent() const;
    // value(j) for the chosen prime, by looking at all.
    template <class Value>
    [[nodiscard]] core::Limb of_chosen(const Value& value) const;

    const Parameters& parameters_;
    PrimeBatch batch_;
    std::uint32_t steps_taken_ = 0;
    core::SecretLimbs exponents_;  // what is left of them, in two's complement
    core::SecretLimbs is_chosen_;  // a mask for each prime
};

}  // namespace isoforge::csidh
