#include "host/library/protocols/common/natural.hpp"

#include <isoforge/chain.h>

#include <bit>

namespace isoforge::protocols {

void multiply_add(Natural& n, std::uint32_t factor, std::uint32_t addend) {
    std::uint32_t carry = addend;
    for (std::size_t i = 0; i < n.size() || carry != 0; ++i, carry >>= 8) {
        if (i == n.size()) n.push_back(0);
        carry += n[i] * factor;
        n[i] = static_cast<std::uint8_t>(carry);
    }
}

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

std::size_t bit_length(const Natural& n) { return 8 * n.size() - std::countl_zero(n.back()); }

Natural product_of(std::span<const PrimePower> factors) {
    Natural product{1};
    for (const auto [prime, exponent] : factors) {
        for (std::uint32_t i = 0; i < exponent; ++i) multiply_add(product, prime, 0);
    }
    return product;
}

std::vector<PrimePower> small_factors(const Natural& n, std::uint32_t bound) {
    std::vector<PrimePower> factors(bit_length(n));
    std::size_t count = factors.size();
    const isoforge_status status = isoforge_factor_vartime(factors.data(), &count, n.data(), n.size(), bound);
    if (status != ISOFORGE_DEGREE_TOO_LARGE) throw_if_failed(status);
    factors.resize(count);
    return factors;
}

Natural group_exponent(const Field& field) {
    Natural n = field.modulus();
    multiply_add(n, 1, 1);
    return n;
}

}  // namespace isoforge::protocols
