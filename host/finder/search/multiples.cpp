#include "host/finder/search/multiples.hpp"

#include <algorithm>
#include <utility>

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {
namespace {

using SignedWide = __int128;

// The product t * x lies `remainder` above an integer, in units of 2^-64.
struct Approximation {
    SignedWide t, remainder;
};

// The first convergent of x that is within 2^-(reach_bits + 1). Every solution is a multiple of it.
Approximation first_close(std::uint64_t x, unsigned reach_bits) {
    Approximation before{0, -(SignedWide{1} << 64)};
    Approximation last{1, x};
    const SignedWide close = SignedWide{1} << (63 - reach_bits);
    while (last.remainder >= close || last.remainder <= -close) {
        const SignedWide quotient = -before.remainder / last.remainder;
        before =
            std::exchange(last, {before.t + quotient * last.t, before.remainder + quotient * last.remainder});
    }
    return last;
}

class MultipleVisitor {
public:
    MultipleVisitor(const Space& space, const Region& region,
                    const std::function<void(const Exponents&)>& visit)
        : space_(space), region_(region), visit_(visit) {}

    // Visits the members exponents * t * c, for c up to `most`.
    void visit_from(Exponents exponents, std::uint32_t t, std::uint32_t most) const {
        for (std::size_t j = 0; j < exponents.size(); ++j) {
            for (; t % space_.primes[j] == 0; t /= space_.primes[j]) ++exponents[j];
        }
        if (t == 1) visit_multiples(exponents, 0, most);
    }

private:
    void visit_multiples(Exponents& exponents, std::size_t first_prime, std::uint32_t most) const {
        visit_(exponents);
        for (std::size_t j = first_prime; j < exponents.size() && space_.primes[j] <= most; ++j) {
            if (++exponents[j] <= region_.ranges[j].last)
                visit_multiples(exponents, j, most / space_.primes[j]);
            --exponents[j];
        }
    }

    const Space& space_;
    const Region& region_;
    const std::function<void(const Exponents&)>& visit_;
};

}  // namespace

void visit_likely_multiples(const Space& space, const Region& region, const Exponents& anchor,
                            const std::function<void(const Exponents&)>& visit) {
    const unsigned reach_bits = euclid_reach_bits(space.word_bits);
    const Integer a = space.value(anchor);
    const Integer longest = (Integer(1) << space.max_bits) / a;
    const SignedWide reach = longest < 1U << reach_bits ? longest.get_ui() : (1U << reach_bits) - 1;
    // Rounding x up adds less than t to a remainder.
    const SignedWide zero_word = (SignedWide{1} << (64 - space.word_bits)) + reach;
    const MultipleVisitor visitor(space, region, visit);
    for (unsigned top = 2 * space.word_bits; top < std::min(space.max_bits, bit_length(a) + reach_bits);
         top += space.word_bits) {
        const Integer scaled = (a << 64 >> top) + 1;
        const auto [t, remainder] = first_close(mpz_getlimbn(scaled.get_mpz_t(), 0), reach_bits);
        if (remainder < 0 || remainder > zero_word || t > reach) continue;
        const SignedWide most = std::min(reach / t, zero_word / std::max<SignedWide>(remainder, 1));
        visitor.visit_from(anchor, static_cast<std::uint32_t>(t), static_cast<std::uint32_t>(most));
    }
}

}  // namespace isoforge::search
