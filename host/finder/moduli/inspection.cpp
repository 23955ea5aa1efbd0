#include "host/finder/moduli/inspection.hpp"

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {

Inspection inspect(std::string_view text, unsigned word_bits) {
    const Integer p = parse_prime(text);
    if (p < 3 || p % 2 == 0)
        throw InputError("{} is {}; a modulus is an odd prime", excerpt(text), p < 3 ? "below 3" : "even");
    if (bit_length(p) > max_modulus_bits) {
        throw InputError("{} has {} bits, and a modulus at most {}", excerpt(text), bit_length(p),
                         max_modulus_bits);
    }
    Shape shape = Shape::of(p, word_bits);
    Proof proof = is_probable_prime(p) ? prove(p, shape.successor()) : Proof{Primality::composite, {}};
    shape.primality = proof.primality;
    return {std::move(shape), std::move(proof.certificate)};
}

const char* describe(Primality primality) {
    if (primality == Primality::proved) return "prime, proved by the N+1 test";
    if (primality == Primality::composite) return "composite";
    return "a probable prime (Baillie-PSW); too little of p + 1 is factored for a proof";
}

}  // namespace isoforge::moduli
