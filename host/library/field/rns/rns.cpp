#include "host/library/field/rns/rns.hpp"

#include <cstring>
#include <numeric>
#include <utility>

namespace isoforge::core {
namespace {

std::size_t vectors_for(std::size_t words) { return (words + rns_lanes - 1) / rns_lanes; }

Limb product_modulo(Limb a, Limb b, Limb m) { return static_cast<Limb>(DoubleLimb{a} * b % m); }

Limb inverse_modulo_vartime(Limb a, Limb m) {
    Limb previous = 0;
    Limb current = 1;
    for (Limb b = m; a != 1; a = std::exchange(b, a) % a)
        current = std::exchange(previous, current) - b / a * current;
    return static_cast<std::int64_t>(current) < 0 ? current + m : current;
}

// A reduction may leave up to 2^12 more than a modulus, and that must stay below the radix.
std::vector<Limb> coprime_moduli(std::size_t count, unsigned radix_bits) {
    std::vector<Limb> moduli;
    for (Limb m = (Limb{1} << radix_bits) - (1 << 12) - 1; moduli.size() < count; m -= 2) {
        // Their differences are small, which makes each divisor quick to find.
        if (std::ranges::all_of(moduli,
                                [m](Limb other) { return std::gcd(m % (other - m), other - m) == 1; }))
            moduli.push_back(m);
    }
    return moduli;
}

// Limbs have a vector to spare, for their alignment.
std::size_t limbs_for_vectors(std::size_t count) { return (count + 1) * rns_lanes; }
RnsVector* vectors_in(Limb* room) {
    return reinterpret_cast<RnsVector*>(room +
                                        -reinterpret_cast<std::uintptr_t>(room) / sizeof(Limb) % rns_lanes);
}

}  // namespace

// M is above twice a sum of most_terms products. One bit more covers the moduli's distance from the radix.
Rns::Rns(const Field& field, const MontgomeryConstants& constants, const RnsKernels& kernels)
    : f_(field), constants_(constants), kernels_(kernels) {
    const std::size_t bits = bit_length_vartime(constants.bound);
    const auto digits_for = [&](std::size_t length) { return (length - 1) / kernels.radix_bits + 1; };
    tables_.digits = digits_for(bits);
    tables_.digit_vectors = vectors_for(tables_.digits);
    tables_.vectors = vectors_for(digits_for(2 * bits + std::bit_width(most_terms) + 2));
    const std::vector<Limb> moduli = coprime_moduli(tables_.vectors * rns_lanes, kernels.radix_bits);
    set_moduli(moduli);
    set_cofactors(moduli);
    tables_.moduli = moduli_.data();
    tables_.powers = powers_.data();
    tables_.cofactors = cofactors_.data();
}

// A weight undoes the four reductions on the way to a product: of a, of b, of the sum, and of its own.
void Rns::set_moduli(std::span<const Limb> moduli) {
    moduli_.resize(tables_.vectors);
    powers_.resize(tables_.vectors * tables_.digits);
    for (std::size_t k = 0; k < moduli.size(); ++k) {
        const Limb m = moduli[k];
        const std::size_t v = k / rns_lanes;
        const std::size_t lane = k % rns_lanes;
        Limb power = 1;
        for (std::size_t i = 0; i < tables_.digits; ++i) {
            powers_[v * tables_.digits + i].lanes[lane] = power;
            power = product_modulo(power, Limb{1} << kernels_.radix_bits, m);
        }
        Limb cofactor = 1;
        for (const Limb other : moduli) cofactor = other == m ? cofactor : product_modulo(cofactor, other, m);
        Limb weight = inverse_modulo_vartime(cofactor, m);
        const auto rho = static_cast<Limb>((DoubleLimb{1} << kernels_.rho_bits) % m);
        for (int i = 0; i < 4; ++i) weight = product_modulo(weight, rho, m);
        moduli_[v].m.lanes[lane] = m;
        moduli_[v].inverse.lanes[lane] = -invert_limb(m);
        moduli_[v].weight.lanes[lane] = weight;
    }
}

// Each is taken times 2^64 / R mod p: a product in Montgomery's form must lose R, and finish() divides by
// 2^64.
void Rns::set_cofactors(std::span<const Limb> moduli) {
    const std::size_t n = f_.limbs();
    const std::size_t rows = moduli.size() + 1;
    std::vector<Limb> factors(moduli.size() * n);
    std::vector<Limb> products(rows * n);
    std::vector<Limb> t(n);
    products[1] = 1;  // as an element, 2^64 / R
    for (std::size_t k = 0; k < moduli.size(); ++k) {
        t[0] = moduli[k];
        f_.from_residues(&factors[k * n], t.data());
        f_.mul(&products[(k + 1) * n], &products[k * n], &factors[k * n]);
    }
    f_.negate(&products[moduli.size() * n], &products[moduli.size() * n]);
    f_.set_one(t.data());
    for (std::size_t k = moduli.size(); k-- > 0;) {
        f_.mul(&products[k * n], &products[k * n], t.data());
        f_.mul(t.data(), t.data(), &factors[k * n]);
    }

    cofactors_.resize(tables_.digit_vectors * rows);
    std::vector<Limb> digits(tables_.digits);
    for (std::size_t k = 0; k < rows; ++k) {
        f_.to_residues(t.data(), &products[k * n]);
        cut(digits.data(), t.data());
        for (std::size_t i = 0; i < digits.size(); ++i)
            cofactors_[i / rns_lanes * rows + k].lanes[i % rns_lanes] = digits[i];
    }
}

// The kernels exist for little-endian processors only.
void Rns::cut(Limb* digits, const Limb* element) const {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(element);
    const std::size_t last_word = (f_.limbs() - 1) * sizeof(Limb);
    const std::size_t width = kernels_.radix_bits;
    for (std::size_t bit = 0, end = tables_.digits * width; bit < end; bit += width) {
        const std::size_t byte = std::min(bit / 8, last_word);
        Limb word = 0;
        std::memcpy(&word, bytes + byte, sizeof word);
        *digits++ = word >> (bit - 8 * byte) & ((Limb{1} << width) - 1);
    }
}

// The columns add up to less than 2^61 p, so one step of Montgomery's leaves less than 2p. `value` has one
// limb more than an element.
void Rns::finish(Limb* r, const Limb* columns, Limb* value) const {
    const std::size_t n = f_.limbs();
    const std::size_t width = kernels_.radix_bits;
    const Limb* const end = columns + tables_.digits + 1;
    DoubleLimb sum = 0;
    for (std::size_t i = 0, shift = 0; i <= n; ++i, shift -= limb_bits) {
        for (; shift < limb_bits && columns != end; shift += width)
            sum += DoubleLimb{*columns++} * (Limb{1} << shift);
        value[i] = static_cast<Limb>(sum);
        sum >>= limb_bits;
    }
    const Limb* const p = f_.modulus().data();
    const DoubleLimb top = DoubleLimb{value[n]} + add_row(value, p, n, value[0] * -invert_limb(p[0]));
    value[n] = static_cast<Limb>(top);
    if (constants_.plan.is_subtractionless()) return f_.copy(r, value + 1);
    const Limb borrow = sub_limbs(r, value + 1, p, n);
    select_limbs(r, value + 1, r, n, mask_of_bit(borrow ^ high_limb(top)));
}

std::size_t Rns::polynomial_limbs(std::size_t size) const {
    return limbs_for_vectors(tables_.vectors * (size + rns_group) + rns_group);
}

std::size_t Rns::scratch_limbs(std::size_t size) const {
    const std::size_t batch = rns_batch * (tables_.vectors + tables_.digit_vectors + 2);
    return std::max(size * tables_.digits, limbs_for_vectors(batch + 1) + f_.limbs() + 1);
}

RnsPolynomial Rns::polynomial_in(Limb* room, std::size_t size) { return {vectors_in(room), size}; }

RnsPolynomial Rns::convert(Limb* room, const Limb* elements, std::size_t size, Scratch scratch) const {
    Limb* const digits = scratch.take(size * tables_.digits);
    for (std::size_t i = 0; i < size; ++i) cut(digits + i * tables_.digits, elements + i * f_.limbs());
    const RnsPolynomial r = polynomial_in(room, size);
    kernels_.convert(tables_, r, digits);
    return r;
}

void Rns::multiply(Limb* r, RnsPolynomial a, RnsPolynomial b, std::size_t first, std::size_t count,
                   Scratch scratch) const {
    ISOFORGE_CHECK(std::min(a.size, b.size) <= most_terms);
    const std::size_t width = tables_.digit_vectors + 1;
    RnsVector* const columns = vectors_in(scratch.take(limbs_for_vectors(rns_batch * width)));
    RnsVector* const residues =
        vectors_in(scratch.take(limbs_for_vectors(rns_batch * (tables_.vectors + 1))));
    Limb* const value = scratch.take(f_.limbs() + 1);
    for (std::size_t done = 0; done < count; done += rns_batch) {
        const std::size_t some = std::min(rns_batch, count - done);
        kernels_.multiply(tables_, columns, a, b, first + done, some, residues);
        for (std::size_t i = 0; i < some; ++i)
            finish(r + (done + i) * f_.limbs(), reinterpret_cast<const Limb*>(columns + i * width), value);
    }
}

// Fitted on Zen 5, from 4 to 64 limbs.
double Rns::cost(double inputs, double outputs, double terms) const {
    const auto n = static_cast<double>(f_.limbs());
    const auto digits = static_cast<double>(tables_.digits);
    const auto vectors = static_cast<double>(tables_.vectors);
    const auto columns = static_cast<double>(tables_.digit_vectors * rns_lanes);
    const double products = (inputs * (digits + 8) + outputs * (columns + 16) + terms) * vectors;
    const double ns = 80 + kernels_.product_ns * products + (0.5 * inputs + 2 * outputs) * digits;
    return ns / (2 + 0.28 * n * n);
}

}  // namespace isoforge::core
