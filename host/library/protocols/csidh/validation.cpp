// A Montgomery curve and its twist both have a multiple of 4 points, within 2 sqrt(p) of p + 1. So one point
// whose order has a factor d of p + 1, with lcm(4, d) > 2 sqrt(p), proves that they have p + 1. One whose
// order does not divide p + 1 proves that they do not.
#include "host/library/protocols/csidh/validation.hpp"

#include <cmath>

namespace isoforge::csidh {
namespace {

// A point of a valid curve fails to decide with a chance below 3/4, and for a prime in use, below 2^-100.
constexpr std::uint32_t max_points = 256;

constexpr double bits_worth_a_spot_check = 272;

enum class Verdict { open, supersingular, ordinary };

class OrderSearch {
public:
    OrderSearch(const Parameters& parameters, const isoforge_curve* curve)
        : parameters_(parameters), curve_(curve), missing_bits_(parameters.bits() / 2 - 1 + margin) {}

    // The power of 2 goes first if it can tell more than the 4 that is known.
    Verdict search(Point p) {
        const std::size_t count = parameters_.factors().size();
        if (parameters_.factors()[0].exponent > 2) {
            Point q = p;
            clear(q, 1, count);
            if (const Verdict verdict = search_leaf(q, 0); verdict != Verdict::open) return verdict;
        }
        clear(p, 0, 1);
        return search(p, 1, count);
    }

private:
    static constexpr double margin = 1e-6;  // far above the rounding errors

    void clear(isoforge_point* p, std::size_t first, std::size_t end) const {
        for (std::size_t k = first; k < end; ++k) {
            for (std::uint32_t copy = 0; copy < parameters_.factors()[k].exponent; ++copy) {
                parameters_.clear_factor(p, k, curve_);
            }
        }
    }

    // On a valid curve, the order of P has only the factors [first, end). The larger half goes first.
    Verdict search(Point p, std::size_t first, std::size_t end) {
        if (parameters_.curves().is_infinity(p)) return Verdict::open;
        if (end - first == 1) return search_leaf(p, first);
        const std::size_t middle = (first + end) / 2;
        Point q = p;
        clear(q, first, middle);
        if (const Verdict verdict = search(q, middle, end); verdict != Verdict::open) return verdict;
        clear(p, middle, end);
        return search(p, first, middle);
    }

    Verdict search_leaf(isoforge_point* p, std::size_t k) {
        const auto [prime, exponent] = parameters_.factors()[k];
        for (std::uint32_t found = 0; !parameters_.curves().is_infinity(p); ++found) {
            if (found == exponent) return Verdict::ordinary;
            parameters_.clear_factor(p, k, curve_);
            if (prime != 2 || found >= 2) missing_bits_ -= std::log2(prime);
        }
        return missing_bits_ < 0 ? Verdict::supersingular : Verdict::open;
    }

    const Parameters& parameters_;
    const isoforge_curve* curve_;
    double missing_bits_;
};

bool is_proved_supersingular(const Parameters& parameters, const isoforge_curve* curve) {
    for (std::uint32_t x = 2; x < 2 + max_points; ++x) {
        const Point p = parameters.curves().point(parameters.field().element(x));
        const Verdict verdict = OrderSearch(parameters, curve).search(p);
        if (verdict != Verdict::open) return verdict == Verdict::supersingular;
    }
    return false;
}

// An ordinary curve with p + 1 - t points is Z/m x Z/n, where m divides p - 1. So p + 1 kills at most
// 2 gcd(t, p + 1) <= 4 sqrt(p) of its points, and as many of the twist's: about 4 sqrt(p) values of x in all.
bool passes_spot_check(const Parameters& parameters, const isoforge_curve* curve, Chance& chance) {
    Point p(parameters.field());
    parameters.sample(p, chance);
    parameters.clear_cofactor(p, curve);
    for (std::size_t i = 0; i < parameters.primes().size(); ++i) parameters.clear_prime(p, i, curve);
    return chance.reveal(parameters.curves().is_infinity(p));
}

// Then all the points of order 2 lie in Fp, which they do not on A = 0 nor after isogenies of odd degree.
bool has_square_discriminant(const Field& field, const isoforge_element* a) {
    Element discriminant(field);
    field.sqr(discriminant, a);
    field.sub(discriminant, discriminant, field.element(4));
    return field.is_square(discriminant);
}

}  // namespace

Curve valid_curve_vartime(const Parameters& parameters, const isoforge_element* a, Chance* chance) {
    Curve curve = parameters.curves().curve(a);
    if (parameters.field().is_zero(a)) return curve;
    const bool is_supersingular = chance != nullptr && parameters.bits() >= bits_worth_a_spot_check
                                      ? passes_spot_check(parameters, curve, *chance)
                                      : is_proved_supersingular(parameters, curve);
    if (!is_supersingular) throw Error(ISOFORGE_NOT_SUPERSINGULAR);
    if (has_square_discriminant(parameters.field(), a)) throw Error(ISOFORGE_OUTSIDE_ORBIT);
    return curve;
}

bool lacks_only_spot_check_vartime(const Parameters& parameters, const isoforge_element* a) {
    return parameters.bits() >= bits_worth_a_spot_check && !has_square_discriminant(parameters.field(), a);
}

}  // namespace isoforge::csidh
