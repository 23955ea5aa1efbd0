#include "host/finder/moduli/inspection.hpp"

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {

Inspection inspect(std::string_view text, unsigned word_bits) {
    const Expression typed = prime_expression(text);
    const Integer p = typed.evaluate();
    if (p < 3 || p % 2 == 0)
        throw InputError("{} is {}; a modulus is an odd prime", excerpt(text), p < 3 ? "below 3" : "even");
    if (bit_length(p) > max_modulus_bits) {
        throw InputError("{} has {} bits, and a modulus at most {}", excerpt(text), bit_length(p),
                         max_modulus_bits);
    }
    Shape shape = Shape::of(p, word_bits, typed.parts());
    Proof proof = is_probable_prime(p) ? shape.proof() : Proof{Primality::composite, {}};
    shape.primality = proof.primality;
    return {std::move(shape), std::move(proof.certificate)};
}

const char* describe(const Shape& shape) {
    if (shape.primality == Primality::composite) return "composite";
    if (shape.primality == Primality::probable)
        return "a probable prime (Baillie-PSW); too little of p + 1 and of p - 1 is factored for a proof";
    return shape.predecessor ? "prime, proved by the N-1 test" : "prime, proved by the N+1 test";
}

}  // namespace isoforge::moduli
