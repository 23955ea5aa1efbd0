#include "host/finder/moduli/smoothness_sieve.hpp"

#include <algorithm>
#include <cmath>

#include "host/finder/moduli/roots.hpp"
#include "host/toolkit/number/factors.hpp"

namespace isoforge::moduli {
namespace {

// Replaces f(t) by f(root + prime t), without the powers of the prime that then divide all of it. Returns how
// many those were.
unsigned zoom_in(std::vector<Integer>& f, std::uint64_t root, std::uint32_t prime) {
    for (std::size_t done = 1; done < f.size() && root != 0; ++done) {
        for (std::size_t i = f.size() - 1; i >= done; --i)
            mpz_addmul_ui(f[i - 1].get_mpz_t(), f[i].get_mpz_t(), root);
    }
    Integer scale = 1;
    for (Integer& coefficient : f) {
        coefficient *= scale;
        scale *= prime;
    }
    const auto is_divisible = [&](const Integer& n) { return mpz_divisible_ui_p(n.get_mpz_t(), prime) != 0; };
    unsigned exponent = 0;
    for (; std::ranges::all_of(f, is_divisible); ++exponent) {
        for (Integer& coefficient : f)
            mpz_divexact_ui(coefficient.get_mpz_t(), coefficient.get_mpz_t(), prime);
    }
    return exponent;
}

}  // namespace

SmoothnessSieve::SmoothnessSieve(const RationalPolynomial& f, std::uint32_t bound, std::uint64_t length,
                                 const std::atomic<bool>& stop) {
    Integer numerator = 0;
    Integer denominator = 1;
    for (const mpq_class& coefficient : f) {
        numerator = gcd(numerator, coefficient.get_num());
        denominator = lcm(denominator, coefficient.get_den());
    }
    common_part_ = mpq_class(factor_up_to(numerator, bound).factored_part(),
                             factor_up_to(denominator, bound).factored_part());
    std::vector<Integer> primitive;
    primitive.reserve(f.size());
    for (const mpq_class& coefficient : f) primitive.emplace_back(coefficient * denominator / numerator);
    for (const std::uint32_t prime : primes_up_to(bound)) {
        if (!stop) add_powers(primitive, prime, length);
    }
}

// Each root modulo the prime is a class of arguments, within which the same question arises for a new
// polynomial. Repeated roots, as those of x^4, need no special case.
void SmoothnessSieve::add_powers(const std::vector<Integer>& f, std::uint32_t prime, std::uint64_t length) {
    struct Branch {
        std::vector<Integer> f;
        std::uint64_t residue, modulus;  // no modulus is above the length, which already leaves one argument
    };
    const double logarithm = units_in_a_bit * std::log2(prime);
    for (std::vector<Branch> open{{f, 0, 1}}; !open.empty();) {
        const Branch branch = std::move(open.back());
        open.pop_back();
        if (branch.modulus == length && branch.f.front() == 0) continue;
        std::vector<std::uint64_t> reduced(f.size());
        std::ranges::transform(branch.f, reduced.begin(),
                               [&](const Integer& n) { return mpz_fdiv_ui(n.get_mpz_t(), prime); });
        for (const std::uint64_t root : roots_modulo(std::move(reduced), prime)) {
            if (root > (length - 1 - branch.residue) / branch.modulus) continue;
            open.push_back({branch.f, branch.residue + root * branch.modulus,
                            branch.modulus > length / prime ? length : branch.modulus * prime});
            const unsigned exponent = zoom_in(open.back().f, root, prime);
            classes_.push_back({open.back().residue, open.back().modulus,
                                static_cast<std::uint32_t>(std::ceil(exponent * logarithm))});
        }
    }
}

void SmoothnessSieve::fill(std::span<std::uint32_t> logarithms, std::uint64_t first) const {
    std::ranges::fill(logarithms, 0);
    for (const auto [residue, modulus, logarithm] : classes_) {
        const std::uint64_t offset =
            residue >= first ? residue - first : modulus - 1 - (first - residue - 1) % modulus;
        for (std::uint64_t i = offset; i < logarithms.size(); i += modulus) logarithms[i] += logarithm;
    }
}

Integer SmoothnessSieve::most_at(unsigned bits) const {
    return std::max<Integer>((common_part_.get_num() << bits) / common_part_.get_den(), 1);
}

}  // namespace isoforge::moduli
