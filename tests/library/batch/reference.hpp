// Field arithmetic on GMP, which every back end must match byte for byte.
#pragma once

#include <isoforge/batch.hpp>
#include <string>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge::test {

using Bytes = std::vector<std::uint8_t>;

Bytes bytes_of(const Integer& n, std::size_t length);

class Reference {
public:
    // A preset, or an expression.
    Reference(const std::string& prime, unsigned degree);
    Reference(const Integer& p, unsigned degree);

    const Integer& p() const { return p_; }
    const Field& field() const { return field_; }

    // Pairs of edge values first, with zeros among them, then random ones. Each seed pairs them differently.
    Bytes sample(std::size_t elements, unsigned seed) const;
    Bytes encode(const std::vector<Integer>& parts) const;

    Bytes apply(isoforge_operation operation, const Bytes& a, const Bytes& b = {}) const;

private:
    struct Value {
        Integer real;
        Integer imaginary = 0;
    };

    Value at(const Bytes& bytes, std::size_t index) const;
    Value times(const Value& a, const Value& b) const;
    Value result(isoforge_operation operation, const Value& a, const Bytes& b, std::size_t index) const;

    Integer p_;
    std::size_t size_;
    Field field_;
};

// The largest prime below 2^bits that is 3 mod 4, and a seeded random one of so many bits.
Integer prime_below(unsigned bits);
Integer random_prime(unsigned bits);

}  // namespace isoforge::test
