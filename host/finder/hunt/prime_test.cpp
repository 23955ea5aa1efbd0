#include "host/finder/hunt/prime_test.hpp"

#include <algorithm>
#include <cmath>

#include "host/finder/hunt/finding.hpp"
#include "host/finder/moduli/proof.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::hunt {
namespace {

// Fermat's test, as 2^(p + 1) = 4. The squarings go in stretches, since at 16,384 bits all take a second.
bool passes_fermat(const Integer& p, const Integer& m, unsigned two_power, const driver::StopFlag& stop) {
    constexpr unsigned stretch = 2048;
    Integer residue = 2;
    Integer exponent = m;
    for (unsigned left = two_power; left > 0 && !stop; exponent = 1) {
        const unsigned squarings = std::min(left, stretch);
        exponent <<= squarings;
        mpz_powm(residue.get_mpz_t(), residue.get_mpz_t(), exponent.get_mpz_t(), p.get_mpz_t());
        left -= squarings;
    }
    return !stop && residue == 4 % p;
}

}  // namespace

bool gives_prime(const Goal& goal, const Integer& m, const driver::StopFlag& stop) {
    const unsigned x = *goal.two_power;
    const Integer p = (m << x) - 1;
    if (has_small_factor(p) || !passes_fermat(p, m, x, stop)) return false;
    if (p.fits_ulong_p()) return is_probable_prime(p);  // which is exact there
    Factors successor = Factors::of(goal.space.primes, exponents_of(m, goal.space));
    successor.powers.insert(successor.powers.begin(), {2, x});
    return moduli::prove(p, successor, stop).primality == moduli::Primality::proved;
}

// Nearly half get past the sieve, and a power takes 2.5 ms at 2,048 bits.
double prime_test_seconds(const Goal& goal) {
    return 1e-5 + 1e-3 * std::pow((*goal.two_power + goal.space.max_bits) / 2048.0, 2.6);
}

}  // namespace isoforge::hunt
