#include "host/protocols/csidh/parameters.hpp"

#include <algorithm>
#include <bit>

namespace isoforge::csidh {
namespace {

constexpr std::uint32_t prime_limit = 1 << 20;

// A natural number, low byte first, without leading zeros.
using Natural = std::vector<std::uint8_t>;

// n = n * factor + addend.
void multiply_add(Natural& n, std::uint32_t factor, std::uint32_t addend) {
    std::uint32_t carry = addend;
    for (std::size_t i = 0; i < n.size() || carry != 0; ++i, carry >>= 8) {
        if (i == n.size()) n.push_back(0);
        carry += n[i] * factor;
        n[i] = static_cast<std::uint8_t>(carry);
    }
}

// Divides n if that leaves no remainder.
bool divide_exactly(Natural& n, std::uint32_t divisor) {
    Natural quotient(n.size());
    std::uint32_t rest = 0;
    for (std::size_t i = n.size(); i-- > 0; rest %= divisor) {
        rest = rest << 8 | n[i];
        quotient[i] = static_cast<std::uint8_t>(rest / divisor);
    }
    if (rest != 0) return false;
    while (quotient.back() == 0) quotient.pop_back();
    n = quotient;
    return true;
}

std::vector<std::uint32_t> odd_primes_of_order(Natural n) {
    multiply_add(n, 1, 1);
    if (n[0] % 8 != 4 || !divide_exactly(n, 4)) throw Error(ISOFORGE_NOT_A_CSIDH_PRIME);
    std::vector<std::uint32_t> primes;
    std::vector<bool> is_composite(prime_limit);
    for (std::uint32_t l = 3; l < prime_limit && n != Natural{1}; l += 2) {
        if (is_composite[l]) continue;
        for (std::size_t multiple = std::size_t{l} * l; multiple < prime_limit; multiple += 2 * l) {
            is_composite[multiple] = true;
        }
        if (divide_exactly(n, l)) primes.push_back(l);
    }
    if (n != Natural{1} || primes.empty()) throw Error(ISOFORGE_NOT_A_CSIDH_PRIME);
    return primes;
}

}  // namespace

Parameters::Parameters(const Field& field) : curves_(field) {
    if (field.degree() != 1) throw Error(ISOFORGE_NOT_A_CSIDH_PRIME);
    primes_ = odd_primes_of_order(field.modulus());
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
    for (const std::size_t i : primes) multiply_add(product, primes_[i], 0);
    const std::size_t bits = 8 * product.size() - std::countl_zero(product.back());
    curves_.ladder(p, p, {product, bits}, curve);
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
