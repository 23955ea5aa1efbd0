// Pohlig and Hellman's method, by halves: n digits cost n log n products.
#include <isoforge/error.hpp>

#include "host/library/pairing/pairing.hpp"

namespace isoforge::core {
namespace {

// One place of a number in a mixed radix.
struct MixedDigit {
    std::uint32_t radix;
    std::uint32_t value = 0;
};

// The number that the digits make on top of `head`, lowest place first.
std::vector<Limb> number_of(std::span<const MixedDigit> digits, Limb head, bool with_values) {
    std::vector<Limb> n{head};
    for (std::size_t i = digits.size(); i-- > 0;) {
        Limb carry = with_values ? digits[i].value : 0;
        for (Limb& limb : n) {
            const DoubleLimb sum = DoubleLimb{limb} * digits[i].radix + carry;
            limb = static_cast<Limb>(sum);
            carry = high_limb(sum);
        }
        if (carry != 0) n.push_back(carry);
    }
    return n;
}
std::vector<Limb> value_of(std::span<const MixedDigit> digits) { return number_of(digits, 0, true); }
std::vector<Limb> range_of(std::span<const MixedDigit> digits) { return number_of(digits, 1, false); }

std::vector<MixedDigit> digits_of(std::span<const PrimePower> order) {
    std::vector<MixedDigit> digits;
    for (const auto [prime, exponent] : order) digits.insert(digits.end(), exponent, {prime});
    return digits;
}

// Most exponents here are too short or too sparse to repay the table of Field::pow_vartime(). r is not a.
void raise_to(const Field& f, Limb* r, const Limb* a, std::span<const Limb> exponent) {
    const std::size_t bits = bit_length_vartime(exponent);
    f.copy(r, bits == 0 ? f.one() : a);
    for (std::size_t i = std::max<std::size_t>(bits, 1) - 1; i-- > 0;) {
        f.sqr(r, r);
        if (bit_of(exponent.data(), i) != 0) f.mul(r, r, a);
    }
}

// Finds the digits of the k with value * step^k = 1.
class DigitSearch {
public:
    explicit DigitSearch(const Field& field) : f_(field) {}

    // It goes on past a value that has none, since a base of the wrong order is the fault to name.
    [[nodiscard]] bool has_found() const { return has_found_; }

    void find(std::span<MixedDigit> digits, const Limb* value, const Limb* step) {
        if (digits.size() == 1) return find(digits[0], value, step);
        ISOFORGE_STACK_TEMPORARIES(t, f_, 2);
        const auto [part, part_step] = t;
        const auto low = digits.first(digits.size() / 2);
        const auto high = digits.subspan(low.size());
        const std::vector<Limb> high_range = range_of(high);
        raise_to(f_, part, value, high_range);
        raise_to(f_, part_step, step, high_range);
        find(low, part, part_step);
        raise_to(f_, part, step, value_of(low));
        f_.mul(part, part, value);
        raise_to(f_, part_step, step, range_of(low));
        find(high, part, part_step);
    }

private:
    // Baby steps and giant steps: value * step^baby = step^(-giant * stride).
    void find(MixedDigit& digit, const Limb* value, const Limb* step) {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 3);
        const auto [walker, giant_step, check] = t;
        const auto raise_step = [&](Limb* r, Limb exponent) { raise_to(f_, r, step, {&exponent, 1}); };
        raise_step(check, digit.radix);
        if (f_.equal(step, f_.one()) != 0 || f_.equal(check, f_.one()) == 0)
            throw Error(ISOFORGE_WRONG_ORDER);

        const Limb stride = Limb{1} << std::bit_width(digit.radix) / 2;
        babies_.clear();
        f_.copy(walker, value);
        for (Limb baby = 0; baby < stride; ++baby) {
            babies_.emplace_back(fingerprint(walker), baby);
            f_.mul(walker, walker, step);
        }
        std::ranges::sort(babies_);
        raise_step(giant_step, digit.radix - stride);
        f_.set_one(walker);
        for (Limb done = 0; done < digit.radix; done += stride) {
            for (const auto& baby :
                 std::ranges::equal_range(babies_, fingerprint(walker), {}, &Baby::first)) {
                digit.value = static_cast<std::uint32_t>((done + baby.second) % digit.radix);
                raise_step(check, digit.value);
                f_.mul(check, check, value);
                if (f_.equal(check, f_.one()) != 0) return;
            }
            f_.mul(walker, walker, giant_step);
        }
        has_found_ = false;
    }

    [[nodiscard]] Limb fingerprint(const Limb* a) const {
        ISOFORGE_STACK_SCRATCH(scratch, f_.residue_limbs());
        Limb* const residues = scratch.take(f_.residue_limbs());
        f_.to_residues(residues, a);
        return residues[0];
    }

    using Baby = std::pair<Limb, Limb>;

    const Field& f_;
    std::vector<Baby> babies_;
    bool has_found_ = true;
};

}  // namespace

std::vector<Limb> product_of_powers(std::span<const PrimePower> factors) {
    return range_of(digits_of(factors));
}

std::vector<Limb> logarithm_vartime(const Field& f, const Limb* value, const Limb* base,
                                    std::span<const PrimePower> order) {
    if (order.empty()) {
        if (f.equal(base, f.one()) == 0) throw Error(ISOFORGE_WRONG_ORDER);
        if (f.equal(value, f.one()) == 0) throw Error(ISOFORGE_NOT_IN_GROUP);
        return {0};
    }
    ISOFORGE_STACK_TEMPORARIES(t, f, 1);
    f.invert(t[0], base);
    std::vector<MixedDigit> digits = digits_of(order);
    DigitSearch search(f);
    search.find(digits, value, t[0]);
    if (!search.has_found()) throw Error(ISOFORGE_NOT_IN_GROUP);
    return value_of(digits);
}

// e(R, Q) = e(P, Q)^j and e(P, R) = e(P, Q)^k.
std::array<std::vector<Limb>, 2> coordinates_vartime(const Field& f, const Limb* r, const Limb* basis,
                                                     std::span<const PrimePower> order, const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 3);
    const auto [base, of_j, of_k] = t;
    const std::vector<Limb> n = product_of_powers(order);
    const Limb* const q = basis + full_point_limbs(f);
    const auto renamed = [](const Error& error, isoforge_status status) {
        return error.status() == ISOFORGE_WRONG_ORDER ? Error(status) : error;
    };
    weil_vartime(f, base, basis, q, n, curve);
    try {
        weil_vartime(f, of_j, r, q, n, curve);
        weil_vartime(f, of_k, basis, r, n, curve);
    } catch (const Error& error) {
        throw renamed(error, ISOFORGE_NOT_IN_GROUP);
    }
    try {
        return {logarithm_vartime(f, of_j, base, order), logarithm_vartime(f, of_k, base, order)};
    } catch (const Error& error) {
        throw renamed(error, ISOFORGE_NOT_A_BASIS);
    }
}

}  // namespace isoforge::core
