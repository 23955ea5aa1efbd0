// Public integers that grow as they need to, for reading and writing text.
#pragma once

#include <string>

#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// A result that is negative, inexact or past ISOFORGE_MAX_NUMBER_BITS throws Error.
class WholeNumber {
public:
    explicit WholeNumber(Limb value = 0) : WholeNumber(std::vector{value}) {}
    explicit WholeNumber(std::vector<Limb> limbs);

    // With no zero at the top.
    [[nodiscard]] std::span<const Limb> limbs() const { return limbs_; }
    [[nodiscard]] std::size_t bits() const { return bit_length_vartime(limbs_); }
    [[nodiscard]] std::string decimal() const;

    [[nodiscard]] WholeNumber operator+(const WholeNumber& other) const;
    [[nodiscard]] WholeNumber operator-(const WholeNumber& other) const;
    [[nodiscard]] WholeNumber operator*(const WholeNumber& other) const;
    [[nodiscard]] WholeNumber operator/(const WholeNumber& divisor) const;
    [[nodiscard]] WholeNumber power(const WholeNumber& exponent) const;
    // The product of the primes up to this number.
    [[nodiscard]] WholeNumber primorial() const;

private:
    std::vector<Limb> limbs_;
};

}  // namespace isoforge::core
