#include "host/library/protocols/csidh/hidden_batch.hpp"

namespace isoforge::csidh {

HiddenBatch::HiddenBatch(const Parameters& parameters, const PrimeBatch& batch,
                         std::span<const std::int16_t> secret)
    : parameters_(parameters), batch_(batch), exponents_(batch.size()), is_chosen_(batch.size()) {
    std::ranges::copy(secret.subspan(batch.first, batch.size()), exponents_.data());
    choose();
}

// A dummy step takes the last prime.
void HiddenBatch::choose() {
    core::Mask is_open = ~core::Mask{0};
    for (std::size_t j = 0; j + 1 < batch_.size(); ++j) {
        is_chosen_.data()[j] = is_open & core::mask_of_nonzero(exponents_.data()[j]);
        is_open ^= is_chosen_.data()[j];
    }
    is_chosen_.data()[batch_.size() - 1] = is_open;
}

template <class Value>
core::Limb HiddenBatch::of_chosen(const Value& value) const {
    core::Limb chosen = 0;
    for (std::size_t j = 0; j < batch_.size(); ++j) chosen |= value(j) & is_chosen_.data()[j];
    return chosen;
}

core::Limb HiddenBatch::exponent() const {
    return of_chosen([&](std::size_t j) { return exponents_.data()[j]; });
}

std::uint32_t HiddenBatch::prime() const {
    return static_cast<std::uint32_t>(
        of_chosen([&](std::size_t j) { return parameters_.primes()[batch_.first + j]; }));
}

core::Mask HiddenBatch::loses_toss(core::Limb fraction) const {
    const core::Limb least = parameters_.primes()[batch_.first];
    const core::Limb threshold = of_chosen([&](std::size_t j) {
        const core::Limb prime = parameters_.primes()[batch_.first + j];
        return fraction_of((least - 1) * prime, least * (prime - 1));
    });
    return ~core::mask_of_sign(fraction - threshold);
}

void HiddenBatch::clear_chosen(isoforge_point* p, const isoforge_curve* curve) const {
    const auto chain_of = [&](std::size_t j) { return parameters_.chain(batch_.first + j); };
    HiddenChain chain{of_chosen(chain_of), chain_of(0), chain_of(0)};
    for (std::size_t j = 1; j < batch_.size(); ++j) {
        chain.least = std::min(chain.least, chain_of(j));
        chain.most = std::max(chain.most, chain_of(j));
    }
    clear_prime(parameters_.field(), p, p, chain, curve);
}

// The j-th of the others is prime j or prime j + 1, so its chain need only be as long as theirs.
void HiddenBatch::clear_others(isoforge_point* p, const isoforge_curve* curve) const {
    core::Mask is_past = 0;
    for (std::size_t j = 0; j + 1 < batch_.size(); ++j) {
        is_past |= is_chosen_.data()[j];
        const std::uint64_t own = parameters_.chain(batch_.first + j);
        const std::uint64_t next = parameters_.chain(batch_.first + j + 1);
        const HiddenChain chain{own ^ ((own ^ next) & is_past), std::min(own, next), std::max(own, next)};
        clear_prime(parameters_.field(), p, p, chain, curve);
    }
}

void HiddenBatch::count_step() {
    const core::Limb towards_zero = core::mask_of_sign(-exponent()) - core::mask_of_sign(exponent());
    for (std::size_t j = 0; j < batch_.size(); ++j)
        exponents_.data()[j] += towards_zero & is_chosen_.data()[j];
    ++steps_taken_;
    choose();
}

}  // namespace isoforge::csidh
