#include <fmt/core.h>

#include <utility>

#include "host/finder/emit/parts.hpp"

namespace isoforge::emit {
namespace {

Integer power_mod(const Integer& base, const Integer& exponent, const Integer& p) {
    Integer result;
    mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), p.get_mpz_t());
    return result;
}

Integer least_non_square(const Integer& p) {
    Integer candidate = 2;
    while (mpz_legendre(candidate.get_mpz_t(), p.get_mpz_t()) != -1) ++candidate;
    return candidate;
}

// The initialiser of an array of words, 256 bits a line.
std::string words_of(const Integer& value, const ReductionPlan& plan, std::size_t indent = 0) {
    const auto limbs = limbs_of(value);
    std::string text = "{";
    for (std::size_t bit = 0; bit < plan.words * plan.word_bits; bit += plan.word_bits) {
        const std::uint64_t limb = bit / 64 < limbs.size() ? limbs[bit / 64] : 0;
        const std::uint64_t word = plan.word_bits == 64 ? limb : limb >> bit % 64 & 0xffffffff;
        text += bit % 256 == 0 ? "\n" + std::string(indent + 4, ' ') : " ";
        text += fmt::format("0x{:0{}x},", word, plan.word_bits / 4);
    }
    return text + "\n" + std::string(indent, ' ') + "}";
}

// Rows of a, b, a + b, a - b and a * b.
std::string known_answers(const Integer& p, const ReductionPlan& plan) {
    const Integer first = power_mod(3, bit_length(p) * 7 + 1, p);
    const Integer second = power_mod(5, bit_length(p) * 7 + 1, p);
    const std::pair<Integer, Integer> operands[] = {{p - 1, p - 1}, {0, first}, {first, second}};
    std::string text;
    for (const auto& [a, b] : operands) {
        text += "\n        ";
        for (const Integer& value : std::initializer_list<Integer>{a, b, a + b, a - b + p, a * b}) {
            text += words_of(value % p, plan, 8) + ", ";
        }
        text.pop_back();
    }
    return text;
}

}  // namespace

Parts constant_parts(const Integer& p, const ReductionPlan& plan) {
    const Integer radix = power(2, plan.words * plan.word_bits);
    const Integer order = p - 1;
    const mp_bitcnt_t two_adicity = mpz_scan1(order.get_mpz_t(), 0);
    const Integer odd_part = order >> two_adicity;
    const Integer root_of_unity = power_mod(least_non_square(p), odd_part, p);
    return {
        {"p", to_hex(p)},
        {"bits", std::to_string(bit_length(p))},
        {"word_bits", std::to_string(plan.word_bits)},
        {"words", std::to_string(plan.words)},
        {"word_products", std::to_string(plan.word_products())},
        {"loose", plan.is_subtractionless() ? "1" : "0"},
        {"two_adicity", std::to_string(two_adicity)},
        {"modulus", words_of(p, plan)},
        {"bound", words_of(plan.is_subtractionless() ? Integer(2 * p) : p, plan)},
        {"one", words_of(radix % p, plan)},
        {"radix_squared", words_of(radix * radix % p, plan)},
        {"root_of_unity", words_of(root_of_unity * radix % p, plan)},
        {"inverse_of_p", to_hex(power_mod(p, -1, power(2, 64)))},
        {"has_extension", two_adicity == 1 ? "1" : "0"},
        {"euler_exponent", words_of(order / 2, plan)},
        {"root_exponent", words_of(odd_part / 2, plan)},
        {"known_answers", known_answers(p, plan)},
    };
}

}  // namespace isoforge::emit
