// Bouvier and Imbert, "An alternative approach for SIDH arithmetic".
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// A special PMNS basis for p = g^(n/k) / e - 1, where e divides g. An element is a polynomial modulo X^n - e,
// read at a root gamma of X^k - g, and divided by 2^w. For k = 2, g is negative and the field is Fp2.
struct PmnsBasis {
    static constexpr unsigned max_coefficients = 16;
    static constexpr unsigned max_limbs = 8;
    static constexpr unsigned max_element_limbs = 40;  // the generated product grows with its square

    unsigned degree = 1;        // k
    unsigned coefficients = 0;  // n
    unsigned limbs = 0;         // w / 64
    std::uint32_t e = 0;
    std::vector<Limb> g;  // its absolute value

    bool operator==(const PmnsBasis&) const = default;
};

// Our coefficients are never negative, which spares every product its signs. They stay below rho.
struct PmnsBounds {
    unsigned rho_bits;
    bool is_closed;  // the Montgomery reduction of a product is below rho by itself
};

// The bounds that the kernels keep, or nothing if this is not a basis for p or leaves them too little room.
[[nodiscard]] std::optional<PmnsBounds> pmns_bounds(const PmnsBasis& basis, std::span<const Limb> p);

}  // namespace isoforge::core
