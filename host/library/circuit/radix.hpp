// Between the elements of Fp and the digits of a circuit.
#pragma once

#include "host/library/circuit/code.hpp"
#include "host/library/field/field.hpp"

namespace isoforge::core {

inline constexpr Limb circuit_digit_mask = (Limb{1} << circuit_radix) - 1;

// r = a + bias in digits of 52 bits, where that is neither negative nor too long.
inline void carry_digits(Limb* r, const Limb* a, const Limb* bias, std::size_t digits) {
    Limb carry = 0;
    for (std::size_t i = 0; i < digits; ++i) {
        const Limb column = a[i] + bias[i] + carry;
        r[i] = column & circuit_digit_mask;
        carry = static_cast<Limb>(static_cast<std::int64_t>(column) >> circuit_radix);
    }
}

class CircuitRadix {
public:
    [[nodiscard]] static std::size_t digits_for(const Field& field);

    // For a field of no more than most_circuit_digits.
    explicit CircuitRadix(const Field& field);

    [[nodiscard]] const CircuitModulus& modulus() const { return modulus_; }
    // A slot may hold the sum of this many products, less the sum of as many.
    [[nodiscard]] unsigned most_terms() const { return most_terms_; }

    // The element is of the base field.
    void to_slot(Limb* slot, const Limb* element) const;
    void from_slot(Limb* element, const Limb* slot) const;

private:
    const Field& f_;
    CircuitModulus modulus_{};
    unsigned most_terms_;
    // Elements: R, 1/R, and 2^(bits - 1) / R.
    std::vector<Limb> radix_;
    std::vector<Limb> inverse_;
    std::vector<Limb> top_bit_;
};

}  // namespace isoforge::core
