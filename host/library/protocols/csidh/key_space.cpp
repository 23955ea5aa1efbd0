// A key of a batch with k exponents that are not zero is a choice of their k positions, of their k running
// totals from 1 to the bound, and of k signs. So there are C(size, k) C(bound, k) 2^k of them.
#include "host/library/protocols/csidh/key_space.hpp"

#include <cmath>

namespace isoforge::csidh {
namespace {

using core::Limb;
using core::SecretLimbs;

// Entry k is the number of keys with at most k exponents that are not zero. It may pass 2^2500.
std::vector<long double> keys_up_to_weight(std::size_t size, std::size_t bound) {
    std::vector<long double> totals{1};
    long double keys = 1;
    for (std::size_t k = 1; k <= std::min(size, bound); ++k) {
        keys *=
            static_cast<long double>(2 * (size - k + 1) * (bound - k + 1)) / static_cast<long double>(k * k);
        totals.push_back(totals.back() + keys);
    }
    return totals;
}

Limb sample_weight(const PrimeBatch& batch, Chance& chance) {
    const std::vector<long double> totals = keys_up_to_weight(batch.size(), batch.bound);
    const SecretLimbs fraction = chance.fractions(1);
    Limb weight = 0;
    for (const long double total : totals) {
        const auto threshold = static_cast<Limb>(std::ldexp(total / totals.back(), 63));
        weight += 1 + core::mask_of_sign(*fraction.data() - threshold);
    }
    return weight;
}

// A uniform choice of `weight` among `count` places. Entry i, up to `count`, is how many lie below place i.
SecretLimbs sample_ranks(std::size_t count, Limb weight, Chance& chance) {
    const SecretLimbs fractions = chance.fractions(count);
    SecretLimbs storage(count + 1);
    Limb* const ranks = storage.data();
    for (std::size_t i = 0; i < count; ++i) {
        const auto draw = static_cast<Limb>(core::DoubleLimb{fractions.data()[i]} * (count - i) >> 63);
        ranks[i + 1] = ranks[i] - core::mask_of_sign(draw - (weight - ranks[i]));
    }
    return storage;
}

void sample_batch(std::int16_t* exponents, const PrimeBatch& batch, Chance& chance) {
    const Limb weight = sample_weight(batch, chance);
    const SecretLimbs positions = sample_ranks(batch.size(), weight, chance);
    const SecretLimbs owners = sample_ranks(batch.bound, weight, chance);
    const SecretLimbs signs = chance.fractions(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const Limb rank = positions.data()[i];
        Limb steps = 0;
        for (const Limb owner : std::span(owners.data(), batch.bound))
            steps -= core::mask_of_zero(owner ^ rank);
        steps &= core::mask_of_bit(positions.data()[i + 1] - rank);
        core::negate_limbs_if(&steps, &steps, 1, core::mask_of_bit(signs.data()[i] & 1));
        exponents[i] = static_cast<std::int16_t>(steps);
    }
}

}  // namespace

double batch_bits(std::size_t size, std::uint32_t bound) {
    return static_cast<double>(std::log2(keys_up_to_weight(size, bound).back()));
}

KeySpace::KeySpace(std::size_t prime_count, std::span<const std::uint32_t> sizes,
                   std::span<const std::uint32_t> bounds, std::uint32_t usual_bound) {
    const std::size_t count = sizes.empty() ? prime_count : sizes.size();
    if (!bounds.empty() && bounds.size() != count) throw Error(ISOFORGE_INVALID_BATCHES);
    std::size_t first = 0;
    for (std::size_t b = 0; b < count; ++b) {
        const PrimeBatch batch{first, first + (sizes.empty() ? 1 : sizes[b]),
                               bounds.empty() ? usual_bound : bounds[b]};
        if (batch.size() == 0 || batch.bound > ISOFORGE_CSIDH_MAX_EXPONENT) {
            throw Error(ISOFORGE_INVALID_BATCHES);
        }
        first = batches_.emplace_back(batch).end;
    }
    if (first != prime_count) throw Error(ISOFORGE_INVALID_BATCHES);
}

double KeySpace::bits() const {
    double bits = 0;
    for (const PrimeBatch& batch : batches_) bits += batch_bits(batch.size(), batch.bound);
    return bits;
}

void KeySpace::require(std::span<const std::int16_t> secret, Chance& chance) const {
    Limb margins = 0;
    for (const PrimeBatch& batch : batches_) {
        Limb margin = batch.bound;
        for (const std::int16_t exponent : secret.subspan(batch.first, batch.size())) {
            auto steps = static_cast<Limb>(exponent);
            core::negate_limbs_if(&steps, &steps, 1, core::mask_of_sign(steps));
            margin -= steps;
        }
        margins |= margin;
    }
    if (chance.reveal(core::mask_of_sign(margins) != 0)) {
        throw Error(batches_.size() == secret.size() ? ISOFORGE_EXPONENT_OUT_OF_RANGE
                                                     : ISOFORGE_OUTSIDE_KEY_SPACE);
    }
}

void KeySpace::sample(std::span<std::int16_t> secret, Chance& chance) const {
    for (const PrimeBatch& batch : batches_) sample_batch(&secret[batch.first], batch, chance);
}

}  // namespace isoforge::csidh
