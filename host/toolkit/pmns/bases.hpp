#pragma once

#include <string>
#include <vector>

#include "host/library/field/pmns_basis.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge {

struct FoundPmnsBasis {
    core::PmnsBasis basis;
    core::PmnsBounds bounds;
    std::string g;  // as an expression with its sign, such as "2^91*3^59"

    // Coefficients by limbs, such as "4x3".
    [[nodiscard]] std::string shape() const;

    // The 64 x 64 products in one multiplication. For a basis of degree 2, that is a multiplication in Fp2.
    [[nodiscard]] std::size_t word_products() const;
};

// The PMNS bases of the odd prime p: those of Fp, then those of Fp2 itself. Each kind starts with the fewest
// word products, and stops at twice as many. Most primes have none, since p + 1 must be close to a perfect
// power.
std::vector<FoundPmnsBasis> find_pmns_bases(const Integer& p);

// The first of them, which serves Fp and Fp2 alike. Throws InputError if there is none.
core::PmnsBasis best_pmns_basis(const Integer& p);

}  // namespace isoforge
