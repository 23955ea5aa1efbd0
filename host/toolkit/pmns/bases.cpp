#include "host/toolkit/pmns/bases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge {
namespace {

using core::PmnsBasis;

// A prime that divides e is looked for up to here.
constexpr std::uint32_t trial_bound = 1U << 16;

struct Factor {
    std::uint32_t prime;
    std::size_t exponent;
};

struct Factored {
    std::vector<Factor> factors;
    Integer rest;
};

Factored factor_by_trial(Integer n) {
    std::vector<Factor> factors;
    for (const std::uint32_t prime : primes_up_to(trial_bound)) {
        if (mpz_divisible_ui_p(n.get_mpz_t(), prime) == 0) continue;
        factors.push_back({prime, mpz_remove(n.get_mpz_t(), n.get_mpz_t(), Integer(prime).get_mpz_t())});
    }
    return {std::move(factors), std::move(n)};
}

// The least g whose power is a multiple e of p + 1, with the fewest limbs that leave the kernels their room.
std::optional<FoundPmnsBasis> basis_with(const Integer& p, const Factored& order, unsigned degree,
                                         unsigned coefficients) {
    const unsigned exponent = coefficients / degree;
    Integer g;
    if (mpz_root(g.get_mpz_t(), order.rest.get_mpz_t(), exponent) == 0) return std::nullopt;
    const Integer rest = g;
    std::vector<std::string> terms;
    for (const auto& [prime, multiplicity] : order.factors) {
        const std::size_t share = (multiplicity + exponent - 1) / exponent;
        g *= power(prime, share);
        terms.push_back(share == 1 ? std::to_string(prime) : fmt::format("{}^{}", prime, share));
    }
    if (rest != 1) terms.push_back(rest.get_str());
    const std::string text = fmt::format("{}{}", degree == 2 ? "-" : "", fmt::join(terms, "*"));

    const Integer e = power(g, exponent) / (p + 1);
    if (bit_length(e) > 32) return std::nullopt;
    // Fp2 needs a negative g that is not a square.
    if (degree == 2 && (p % 4 != 3 || mpz_jacobi(g.get_mpz_t(), p.get_mpz_t()) != 1)) return std::nullopt;

    const auto g_limbs = limbs_of(g);
    PmnsBasis basis{
        degree, coefficients, 1, static_cast<std::uint32_t>(e.get_ui()), {g_limbs.begin(), g_limbs.end()}};
    for (; basis.limbs <= PmnsBasis::max_limbs; ++basis.limbs) {
        if (const auto bounds = core::pmns_bounds(basis, limbs_of(p)))
            return FoundPmnsBasis{basis, *bounds, text};
    }
    return std::nullopt;
}

}  // namespace

std::string FoundPmnsBasis::shape() const { return fmt::format("{}x{}", basis.coefficients, basis.limbs); }

// The polynomial product, then one product by g a coefficient in Algorithm 3, less the zero limbs of g.
std::size_t FoundPmnsBasis::word_products() const {
    const std::size_t size = basis.coefficients * basis.limbs;
    return size * (size + static_cast<std::size_t>(
                              std::ranges::count_if(basis.g, [](auto limb) { return limb > 1; })));
}

std::vector<FoundPmnsBasis> find_pmns_bases(const Integer& p) {
    std::vector<FoundPmnsBasis> bases;
    if (p < 3 || p % 2 == 0) return bases;
    const Factored order = factor_by_trial(p + 1);
    for (const unsigned degree : {1, 2}) {
        std::vector<FoundPmnsBasis> found;
        for (unsigned n = 2 * degree; n <= PmnsBasis::max_coefficients; n += degree) {
            if (auto basis = basis_with(p, order, degree, n)) found.push_back(std::move(*basis));
        }
        std::ranges::sort(found, {}, [](const FoundPmnsBasis& one) {
            return std::pair(one.word_products(), one.basis.coefficients);
        });
        std::ranges::copy_if(found, std::back_inserter(bases), [&](const FoundPmnsBasis& one) {
            return one.word_products() <= 2 * found.front().word_products();
        });
    }
    return bases;
}

PmnsBasis best_pmns_basis(const Integer& p) {
    const std::vector<FoundPmnsBasis> bases = find_pmns_bases(p);
    if (bases.empty() || bases.front().basis.degree != 1) {
        throw InputError(
            "this prime has no PMNS basis of up to {} limbs, which needs p + 1 = g^n/e for a small e that "
            "divides g; "
            "use the Montgomery representation",
            PmnsBasis::max_element_limbs);
    }
    return bases.front().basis;
}

}  // namespace isoforge
