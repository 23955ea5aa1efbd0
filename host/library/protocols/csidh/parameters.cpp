#include "host/library/protocols/csidh/parameters.hpp"

#include <algorithm>

#include "host/library/protocols/common/natural.hpp"

namespace isoforge::csidh {
namespace {

using protocols::Natural;

constexpr std::uint32_t prime_limit = 1 << 20;

std::vector<std::uint32_t> odd_primes_of_order(const Field& field) {
    Natural n = protocols::group_exponent(field);
    std::vector<std::uint32_t> primes;
    const auto factors = protocols::small_factors(n, prime_limit);
    if (field.degree() != 1 || n[0] % 8 != 4 || !protocols::divide_exactly(n, 4)) {
        throw Error(ISOFORGE_NOT_A_CSIDH_PRIME);
    }
    for (const PrimePower& factor : std::span(factors).subspan(1)) {
        primes.push_back(factor.prime);
        protocols::divide_exactly(n, factor.prime);
    }
    if (n != Natural{1} || primes.empty()) throw Error(ISOFORGE_NOT_A_CSIDH_PRIME);
    return primes;
}

}  // namespace

Parameters::Parameters(const Field& field) : curves_(field), primes_(odd_primes_of_order(field)) {
    for (const std::uint32_t prime : primes_) {
        chains_.push_back(addition_chain(prime));
        all_.push_back(all_.size());
    }
}

void Parameters::multiply(isoforge_point* p, Indices primes, std::size_t kept,
                          const isoforge_curve* curve) const {
    const auto larger = std::ranges::lower_bound(primes, kept);
    multiply_or_lose(p, {primes.begin(), larger}, curve);
    multiply_by_ladder(p, {larger, primes.end()}, curve);
}

void Parameters::multiply_by_ladder(isoforge_point* p, Indices primes, const isoforge_curve* curve) const {
    if (primes.empty()) return;
    Natural product{1};
    for (const std::size_t i : primes) protocols::multiply_add(product, primes_[i], 0);
    curves_.ladder(p, p, {product, protocols::bit_length(product)}, curve);
}

// Small primes go first, while the order is large.
void Parameters::multiply_or_lose(isoforge_point* p, Indices primes, const isoforge_curve* curve) const {
    for (const std::size_t i : primes) curves_.multiply_by_chain(p, p, chains_[i], curve);
}

void Parameters::clear_even_part(isoforge_point* p, const isoforge_curve* curve) const {
    curves_.xdbl(p, p, curve);
    curves_.xdbl(p, p, curve);
}

}  // namespace isoforge::csidh
