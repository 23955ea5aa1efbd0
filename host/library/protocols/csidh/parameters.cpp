#include "host/library/protocols/csidh/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "host/library/protocols/common/natural.hpp"
#include "host/library/protocols/common/secrets.hpp"

namespace isoforge::csidh {
namespace {

constexpr std::uint32_t prime_limit = 1 << 20;

// A Montgomery curve has a multiple of 4 points.
std::vector<PrimePower> factors_of_order(const Field& field) {
    const protocols::Natural order = protocols::group_exponent(field);
    std::vector<PrimePower> factors = protocols::small_factors(order, prime_limit);
    if (field.degree() != 1 || order[0] % 4 != 0 || factors.size() < 2 ||
        protocols::product_of(factors) != order) {
        throw Error(ISOFORGE_NOT_A_CSIDH_PRIME);
    }
    return factors;
}

}  // namespace

Parameters::Parameters(const Field& field, std::span<const std::uint32_t> chosen)
    : curves_(field), factors_(factors_of_order(field)) {
    for (const auto [prime, exponent] : factors_) {
        if (prime != 2 && (chosen.empty() || std::ranges::count(chosen, prime) > 0)) {
            primes_.push_back(prime);
            positions_.push_back(chains_.size());
        }
        chains_.push_back(prime == 2 ? 0 : addition_chain(prime));
        bits_ += exponent * std::log2(prime);
    }
    if (!chosen.empty() && !std::ranges::equal(chosen, primes_)) throw Error(ISOFORGE_INVALID_BATCHES);
}

void Parameters::clear_factor(isoforge_point* p, std::size_t k, const isoforge_curve* curve) const {
    if (k == 0) return curves_.xdbl(p, p, curve);
    isoforge::clear_prime(field(), p, p, {chains_[k], chains_[k], chains_[k]}, curve);
}

void Parameters::clear_cofactor(isoforge_point* p, const isoforge_curve* curve) const {
    for (std::size_t k = 0; k < factors_.size(); ++k) {
        const std::uint32_t kept = std::ranges::binary_search(positions_, k) ? 1 : 0;
        for (std::uint32_t copy = kept; copy < factors_[k].exponent; ++copy) clear_factor(p, k, curve);
    }
}

void Parameters::sample(isoforge_point* p, Chance& chance) const {
    const auto top_mask = static_cast<std::uint8_t>(0xff >> std::countl_zero(field().modulus().back()));
    protocols::SecretBytes candidate(field().encoded_size());
    const protocols::Bytes bytes = candidate.bytes();
    Element x(field());
    do {
        chance.fill(bytes);
        bytes.back() &= top_mask;
    } while (chance.reveal(isoforge_decode(field(), x, bytes.data(), bytes.size()) != ISOFORGE_OK));
    curves_.set(p, x);
}

}  // namespace isoforge::csidh
