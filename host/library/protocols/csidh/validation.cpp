// A Montgomery curve and its twist both have a multiple of 4 points, within 2 sqrt(p) of p + 1. So one point
// whose order has a factor d of (p + 1) / 4, with d^2 > (p + 1) / 4, proves that they have p + 1. One whose
// order does not divide p + 1 proves that they do not.
#include <cmath>

#include "host/library/protocols/csidh/parameters.hpp"

namespace isoforge::csidh {
namespace {

// A point of a valid curve fails to decide with a chance below 1/2, and for a prime in use, below 2^-100.
constexpr std::uint32_t max_points = 256;

enum class Verdict { open, supersingular, ordinary };

class OrderSearch {
public:
    OrderSearch(const Parameters& parameters, const isoforge_curve* curve)
        : parameters_(parameters), curve_(curve) {
        for (const std::uint32_t prime : parameters.primes()) missing_bits_ += std::log2(prime) / 2;
    }

    // On a valid curve, the order of P divides the product of `primes`. The larger half goes first.
    Verdict search(Point p, Indices primes) {
        if (parameters_.curves().is_infinity(p)) return Verdict::open;
        if (primes.size() == 1) {
            parameters_.multiply_by_ladder(p, primes, curve_);
            if (!parameters_.curves().is_infinity(p)) return Verdict::ordinary;
            missing_bits_ -= std::log2(parameters_.primes()[primes[0]]);
            return missing_bits_ < 0 ? Verdict::supersingular : Verdict::open;
        }
        const Indices small = primes.first(primes.size() / 2);
        const Indices large = primes.subspan(small.size());
        Point q = p;
        parameters_.multiply_or_lose(q, small, curve_);
        if (const Verdict verdict = search(q, large); verdict != Verdict::open) return verdict;
        parameters_.multiply_or_lose(p, large, curve_);
        return search(p, small);
    }

private:
    const Parameters& parameters_;
    const isoforge_curve* curve_;
    double missing_bits_ = 1e-6;  // far above the rounding errors
};

}  // namespace

bool is_supersingular_vartime(const Parameters& parameters, const isoforge_curve* curve) {
    for (std::uint32_t x = 2; x < 2 + max_points; ++x) {
        Point p = parameters.curves().point(parameters.field().element(x));
        parameters.clear_even_part(p, curve);
        const Verdict verdict = OrderSearch(parameters, curve).search(p, parameters.all());
        if (verdict != Verdict::open) return verdict == Verdict::supersingular;
    }
    return false;
}

}  // namespace isoforge::csidh
