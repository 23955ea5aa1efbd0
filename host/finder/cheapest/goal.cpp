#include "host/finder/cheapest/goal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cheapest {
namespace {

TwoPowers two_powers_in(moduli::Range range, unsigned step) {
    const TwoPowers powers{(range.least + step - 1) / step * step, range.most / step * step, step};
    if (powers.first == 0 || powers.first > powers.last)
        throw InputError("no power of 2 in {}:{} is a positive multiple of {}", range.least, range.most,
                         step);
    return powers;
}

void check_factor(const Integer& multiple_of, const std::vector<std::uint32_t>& primes) {
    if (multiple_of < 1) throw InputError("the required factor {} is not positive", multiple_of.get_str());
    if (multiple_of % 2 == 0)
        throw InputError("the required factor is even, but m is odd; raise the power of 2");
    Integer rest = multiple_of;
    for (const std::uint32_t prime : primes) remove_factor(rest, prime);
    if (rest != 1) {
        throw InputError("the required factor may have primes up to {}, which {} is not made of",
                         primes.back(), excerpt(rest.get_str()));
    }
}

}  // namespace

bool PrimeGoal::has_every_prime() const {
    return bit_length(space.value(space.required) * prime_beyond) > space.max_bits;
}

std::string PrimeGoal::description() const {
    const auto [first, last, step] = two_powers;
    const std::string factor = Factors::of(space.primes, space.required).to_string();
    return fmt::format("primes 2^{}*m - 1{}, whose m {}has {} to {} bits and a zero {}-bit word",
                       first == last ? std::to_string(first) : "x",
                       first == last ? ""
                                     : fmt::format(" for x from {} to {}{}", first, last,
                                                   step == 1 ? "" : fmt::format(" in steps of {}", step)),
                       factor == "1" ? "" : fmt::format("is a multiple of {} and ", factor), space.min_bits,
                       space.max_bits, space.word_bits);
}

PrimeGoal make_goal(moduli::Range bits, moduli::Range two_power, bool aligned, unsigned word_bits,
                    const Integer& multiple_of) {
    const std::vector<std::uint32_t> primes = search::odd_primes_up_to(PrimeGoal::prime_beyond - 1);
    check_factor(multiple_of, primes);
    search::Space space = search::make_space(primes, bits.least, bits.most, word_bits, multiple_of);
    const unsigned shortest = 2 * word_bits + 1;
    if (bits.most < shortest) {
        throw InputError(
            "there is no such prime: an m of at most {} bits has no {}-bit word between its lowest and "
            "its highest; ask for {} bits or more, or for a shorter word",
            bits.most, word_bits, shortest);
    }
    space.min_bits = std::max(bits.least, shortest);
    if (two_power.most + bits.most > max_modulus_bits) {
        throw InputError("2^{}*m - 1 would have up to {} bits, and the limit is {}", two_power.most,
                         two_power.most + bits.most, max_modulus_bits);
    }
    return {std::move(space), two_powers_in(two_power, aligned ? word_bits : 1)};
}

}  // namespace isoforge::cheapest
