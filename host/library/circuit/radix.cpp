#include "host/library/circuit/radix.hpp"

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

// With t terms each way, each below 2p, a biased factor is below 4tp. So R must be 16 t^2 p, and a product in
// Fp2 needs t = 4.
constexpr std::size_t least_spare_bits = 8;
// A column of a product has 4 * digits halves in it, and those of so many terms stay within a signed word.
constexpr unsigned terms_in_a_word = (1 << (63 - circuit_radix)) / (4 * most_circuit_digits + 1) - 1;

void cut_into_digits(Limb* r, std::span<const Limb> value, std::size_t digits) {
    for (std::size_t i = 0; i < digits; ++i)
        r[i] = bits_from(value, static_cast<std::ptrdiff_t>(i * circuit_radix)) & circuit_digit_mask;
}

std::vector<Limb> element_two_to(const Field& f, Limb exponent) {
    std::vector<Limb> two(f.limbs());
    std::vector<Limb> power(f.limbs());
    f.set_small(two.data(), 2);
    f.pow_vartime(power.data(), two.data(), {&exponent, 1});
    return power;
}

}  // namespace

std::size_t CircuitRadix::digits_for(const Field& field) {
    return std::max((field.modulus_bits() + least_spare_bits - 1) / circuit_radix + 1, least_circuit_digits);
}

CircuitRadix::CircuitRadix(const Field& field) : f_(field.base()), most_terms_(terms_in_a_word) {
    const std::size_t n = digits_for(f_);
    ISOFORGE_CHECK(n <= most_circuit_digits);
    std::vector<Limb> p(f_.modulus().begin(), f_.modulus().end());
    p.push_back(0);
    std::vector<Limb> multiple(p.size());
    for (;; --most_terms_) {
        std::ranges::fill(multiple, 0);
        add_row(multiple.data(), p.data(), p.size(), Limb{16} * most_terms_ * most_terms_);
        if (bit_length_vartime(multiple) <= n * circuit_radix) break;
    }
    std::ranges::fill(multiple, 0);
    add_row(multiple.data(), p.data(), p.size(), Limb{2} * most_terms_);
    cut_into_digits(modulus_.bias, multiple, n);
    cut_into_digits(modulus_.p, p, n);

    std::vector<Limb> successor(p.size());
    successor.front() = 1;
    add_limbs(successor.data(), successor.data(), p.data(), p.size());
    modulus_.digits = n;
    modulus_.slot_words = (n + circuit_lanes - 1) / circuit_lanes * circuit_lanes;
    modulus_.shift = trailing_zeros_vartime(successor) / circuit_radix;
    modulus_.inverse = -invert_limb(p.front()) & circuit_digit_mask;
    cut_into_digits(modulus_.multiplier, modulus_.shift > 0 ? successor : p, n);

    radix_ = inverse_ = element_two_to(f_, n * circuit_radix);
    f_.invert(inverse_.data(), radix_.data());
    top_bit_ = element_two_to(f_, f_.modulus_bits() - 1);
    f_.mul(top_bit_.data(), top_bit_.data(), inverse_.data());
}

void CircuitRadix::to_slot(Limb* slot, const Limb* element) const {
    ISOFORGE_STACK_SCRATCH(scratch, f_.limbs() + f_.residue_limbs());
    Limb* const scaled = scratch.take(f_.limbs());
    Limb* const residue = scratch.take(f_.residue_limbs());
    f_.mul(scaled, element, radix_.data());
    f_.to_residues(residue, scaled);
    cut_into_digits(slot, {residue, f_.residue_limbs()}, modulus_.slot_words);
}

// The value is cut at the top bit of p, into a residue and a small number.
void CircuitRadix::from_slot(Limb* element, const Limb* slot) const {
    const std::size_t n = modulus_.digits;
    ISOFORGE_STACK_SCRATCH(scratch, 2 * (n + 1) + f_.limbs());
    const auto [digits, value] = scratch.take<2>(n + 1);
    Limb* const rest = scratch.take(f_.limbs());
    carry_digits(digits, slot, modulus_.bias, n);
    std::fill_n(value, n + 1, 0);
    for (std::size_t i = 0, bit = 0; i < n; ++i, bit += circuit_radix) {
        const DoubleLimb moved = DoubleLimb{digits[i]} << bit % limb_bits;
        value[bit / limb_bits] |= static_cast<Limb>(moved);
        value[bit / limb_bits + 1] |= high_limb(moved);
    }
    const std::size_t cut = f_.modulus_bits() - 1;
    const Limb top = bits_from({value, n + 1}, static_cast<std::ptrdiff_t>(cut));
    value[cut / limb_bits] &= (Limb{1} << cut % limb_bits) - 1;
    f_.from_residues(element, value);
    f_.mul(element, element, inverse_.data());
    f_.mul_small(rest, top_bit_.data(), static_cast<std::uint32_t>(top));
    f_.add(element, element, rest);
}

}  // namespace isoforge::core
