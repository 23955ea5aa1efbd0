// Fp and Fp2 on GMP's integers, to hold the library against.
#pragma once

#include <ostream>
#include <vector>

#include "host/library/field/field.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge::test {

struct Value {
    Integer real;
    Integer imaginary = 0;

    bool operator==(const Value&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const Value& value) {
        return out << to_hex(value.real) << " + " << to_hex(value.imaginary) << " i";
    }
};

using Limbs = std::vector<core::Limb>;

class Oracle {
public:
    explicit Oracle(const core::Field& of);

    const core::Field& field;
    Integer p;

    [[nodiscard]] Limbs element(const Value& value) const;
    [[nodiscard]] Value value(const core::Limb* element) const;
    [[nodiscard]] Value value(const Limbs& element) const { return value(element.data()); }

    [[nodiscard]] Value add(const Value& a, const Value& b) const;
    [[nodiscard]] Value sub(const Value& a, const Value& b) const;
    [[nodiscard]] Value mul(const Value& a, const Value& b) const;
    [[nodiscard]] Value pow(const Value& a, const Integer& exponent) const;
    [[nodiscard]] bool is_square(const Value& a) const;

    // Seeded. About half of the parts are edge cases, either as they are or in Montgomery form.
    Value sample();

private:
    [[nodiscard]] Integer residue(const Integer& n) const;
    Integer sample_part();

    gmp_randclass random_{gmp_randinit_default};
    Integer radix_inverse_;
};

// The kernels that run here: the portable ones, and the generated ones if this processor has them.
std::vector<isoforge_kernels> kernels_here();

// Every ring operation on a and b, also with outputs on top of inputs. The modulus need only be odd.
void check_ring_operations(const Oracle& oracle, const Limbs& a, const Limbs& b);

// The same along a seeded walk, so that results come back as operands in whatever form they have. Then sums
// of as many products as a wide value may hold.
void check_ring(const core::Field& field, int rounds);

// Inverse, square test and square root.
void check_field_operations(const Oracle& oracle, const Value& a);

// The same on samples, and then powers, batch inversion and bytes.
void check_field(const core::Field& field, int rounds);

}  // namespace isoforge::test
