#include "host/library/protocols/csidh/handle.hpp"

isoforge_csidh::isoforge_csidh(const isoforge::Field& field, const isoforge::CsidhSpace& given,
                               const isoforge::CsidhOptions& chosen)
    : options(chosen),
      parameters(field, given.primes),
      space(parameters.primes().size(), given.batch_sizes, given.bounds, options.bound),
      action(parameters, space, options, chance) {
    for (const isoforge::csidh::PrimeBatch& batch : space.batches()) {
        batch_sizes.push_back(static_cast<std::uint32_t>(batch.size()));
        bounds.push_back(batch.bound);
    }
    lists = {parameters.primes().data(), parameters.primes().size(), batch_sizes.data(), bounds.data(),
             bounds.size()};
}

void isoforge_csidh::require_in_space(std::span<const std::int16_t> secret) {
    if (!takes_any_secret) return space.require(secret, chance);
    isoforge::csidh::KeySpace(secret.size(), {}, {}, ISOFORGE_CSIDH_MAX_EXPONENT).require(secret, chance);
}
