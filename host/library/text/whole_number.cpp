#include "host/library/text/whole_number.hpp"

#include <isoforge/number.h>

#include <isoforge/error.hpp>

namespace isoforge::core {

WholeNumber::WholeNumber(std::vector<Limb> limbs) : limbs_(std::move(limbs)) {
    limbs_.resize(limbs_for_bits(bits()));
    if (bits() > ISOFORGE_MAX_NUMBER_BITS) throw Error(ISOFORGE_NUMBER_TOO_LARGE);
}

std::string WholeNumber::decimal() const {
    constexpr std::size_t group_digits = 18;
    constexpr Limb group = 1'000'000'000'000'000'000;
    std::string text;
    for (std::vector<Limb> rest = limbs_; bit_length_vartime(rest) > 0;) {
        text.insert(0, std::to_string(group + remainder_vartime(rest, group, rest.data())), 1, group_digits);
    }
    return text.empty() ? "0" : text.substr(text.find_first_not_of('0'));
}

WholeNumber WholeNumber::operator+(const WholeNumber& other) const {
    const std::size_t n = std::max(limbs_.size(), other.limbs_.size()) + 1;
    std::vector<Limb> sum = shifted_left(limbs_, 0, n);
    add_limbs(sum.data(), sum.data(), shifted_left(other.limbs_, 0, n).data(), n);
    return WholeNumber(std::move(sum));
}

WholeNumber WholeNumber::operator-(const WholeNumber& other) const {
    const std::size_t n = std::max(limbs_.size(), other.limbs_.size());
    std::vector<Limb> difference = shifted_left(limbs_, 0, n);
    if (sub_limbs(difference.data(), difference.data(), shifted_left(other.limbs_, 0, n).data(), n) != 0) {
        throw Error(ISOFORGE_NOT_A_NATURAL_NUMBER);
    }
    return WholeNumber(std::move(difference));
}

WholeNumber WholeNumber::operator*(const WholeNumber& other) const {
    const std::size_t n = limbs_.size();
    std::vector<Limb> product(n + other.limbs_.size());
    for (std::size_t i = 0; i < other.limbs_.size(); ++i) {
        product[n + i] = add_row(&product[i], limbs_.data(), n, other.limbs_[i]);
    }
    return WholeNumber(std::move(product));
}

WholeNumber WholeNumber::operator/(const WholeNumber& divisor) const {
    if (divisor.limbs_.size() > 1) throw Error(ISOFORGE_NUMBER_TOO_LARGE);
    std::vector<Limb> quotient(limbs_.size());
    if (divisor.limbs_.empty() || remainder_vartime(limbs_, divisor.limbs_[0], quotient.data()) != 0) {
        throw Error(ISOFORGE_NOT_A_NATURAL_NUMBER);
    }
    return WholeNumber(std::move(quotient));
}

WholeNumber WholeNumber::power(const WholeNumber& exponent) const {
    WholeNumber r(1);
    for (std::size_t i = exponent.bits(); i-- > 0;) {
        r = r * r;
        if (bit_of(exponent.limbs_.data(), i) != 0) r = r * *this;
    }
    return r;
}

// The primes up to n multiply to more than 2^n from 29 on, so a larger n is past the limit.
WholeNumber WholeNumber::primorial() const {
    const Limb n = bits_from(limbs_, 0);
    if (limbs_.size() > 1 || n > ISOFORGE_MAX_NUMBER_BITS) throw Error(ISOFORGE_NUMBER_TOO_LARGE);
    WholeNumber product(1);
    std::vector<bool> is_composite(n + 1);
    for (Limb prime = 2; prime <= n; ++prime) {
        if (is_composite[prime]) continue;
        product = product * WholeNumber(prime);
        for (Limb multiple = prime * prime; multiple <= n; multiple += prime) is_composite[multiple] = true;
    }
    return product;
}

}  // namespace isoforge::core
