#include "host/library/bulk/roots.hpp"

#include "host/library/field/square_root.hpp"

namespace isoforge::core {
namespace {

std::vector<std::uint8_t> exponent_bytes(std::span<const Limb> limbs) {
    std::vector<std::uint8_t> bytes(limbs.size_bytes());
    limbs_to_bytes(bytes, limbs.data());
    return bytes;
}

// Tonelli and Shanks, with every step taken. With p - 1 = 2^s q, r^2 = a * excess throughout, and each turn
// halves the order that the excess can have.
void some_root_in_fp(const ProgramArithmetic& f, Place* r, const Place* a) {
    const std::span<const Limb> p = f.builder().field().modulus();
    std::size_t s = 1;
    while (bit_of(p.data(), s) == 0) ++s;
    const auto [excess, generator, t] = f.temporaries<3>();
    f.pow_of_shifted_modulus(excess, a, s + 1);
    f.mul(r, excess, a);
    if (s == 1) return;

    f.mul(excess, excess, r);
    f.pow_of_shifted_modulus(generator, f.small(least_non_square(p)), s);
    for (const Linear i : f.loop(s - 1)) {
        f.copy(t, excess);
        for ([[maybe_unused]] const Linear turn : f.loop(s - 2 - i)) f.sqr(t, t);
        const ProgramMask is_settled = f.equal(t, f.one());
        f.mul(t, r, generator);
        f.select(r, r, t, is_settled);
        f.sqr(generator, generator);
        f.mul(t, excess, generator);
        f.select(excess, excess, t, is_settled);
    }
}

// Adj and Rodríguez-Henríquez, "Square root computation over even extension fields", algorithm 9.
void some_root_in_fp2(const ProgramArithmetic& f, Place* r, const Place* a) {
    const auto [power, factor, i] = f.temporaries<3>();
    f.pow_of_shifted_modulus(power, a, 2);
    f.mul(r, power, a);
    f.mul(power, power, r);
    f.add(power, power, f.one());  // 1 + a^((p - 1) / 2)
    f.pow_of_shifted_modulus(factor, power, 1);

    std::vector<std::uint8_t> bytes(f.builder().field().encoded_size());
    bytes[bytes.size() / 2] = 1;
    f.builder().set_constant(*i, bytes);
    f.select(factor, i, factor, f.is_zero(power));
    f.mul(r, r, factor);
}

}  // namespace

// a^(q - 2), in a field of q elements.
void RootArithmetic::invert(Place* r, const Place* a) const {
    const Field& field = builder().field();
    std::vector<Limb> exponent(2 * field.modulus().size());
    std::ranges::copy(field.modulus(), exponent.begin());
    if (field.degree() == 2) square_limbs(exponent.data(), field.modulus().data(), field.modulus().size());
    std::vector<Limb> two(exponent.size());
    two[0] = 2;
    sub_limbs(exponent.data(), exponent.data(), two.data(), two.size());
    pow_vartime(r, a, exponent_bytes(exponent));
}

ProgramMask RootArithmetic::sqrt(Place* r, const Place* a) const {
    const ProgramArithmetic& f = *this;
    const auto [root, t] = f.temporaries<2>();
    (f.builder().field().degree() == 1 ? some_root_in_fp : some_root_in_fp2)(f, root, a);
    f.negate(t, root);
    f.select(root, t, root, {f.builder(), Opcode::is_odd, *root});
    f.sqr(t, root);
    const ProgramMask found = f.equal(t, a);
    f.select(r, root, f.zero(), found);
    return found;
}

Place* write_constant(const ProgramArithmetic& f, const Limb* value) {
    std::vector<std::uint8_t> bytes(f.builder().field().encoded_size());
    f.builder().field().encode(bytes.data(), value);
    Place* const r = f.element();
    f.builder().set_constant(*r, bytes);
    return r;
}

}  // namespace isoforge::core
