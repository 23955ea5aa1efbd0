// What is measured: one operation in one field, its inputs, and GMP's answers.
#pragma once

#include <isoforge/batch.h>

#include <memory>
#include <string>
#include <vector>

#include "host/library/field/field.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge::bench::bulk {

using Bytes = std::vector<std::uint8_t>;

Bytes bytes_of(const Integer& n, std::size_t length);

class Workload {
public:
    // The inputs repeat after so many elements, which lets GMP check every result of a large batch. It is a
    // prime, so that no tile or chunk repeats another.
    static constexpr std::size_t period = 127;

    Workload(std::shared_ptr<const core::Field> field, isoforge_operation operation, Integer exponent);

    const Integer& p() const { return p_; }
    const core::Field& field() const { return *field_; }
    isoforge_operation operation() const { return operation_; }
    const Integer& exponent() const { return exponent_; }
    bool is_binary() const { return operation_ <= ISOFORGE_OPERATION_MUL; }

    // Canonical bytes. b is the second operand, as isoforge_batch_apply() takes it.
    Bytes a(std::size_t elements) const { return encode(a_, elements); }
    Bytes b(std::size_t elements) const;

    // One period of results, after applying the operation to its own result so many times.
    Bytes expected(unsigned repeats) const;
    // Throws unless `results` repeat `expected`.
    static void check(std::span<const std::uint8_t> results, const Bytes& expected, const std::string& who);

    // The word products that one result needs, given those of a product, a square and a reduction in Fp.
    // A power counts only its squarings, which no method avoids.
    double word_products(double product, double square, double reduction) const;

private:
    struct Value {
        Integer real;
        Integer imaginary;
    };
    class Gmp;

    Bytes encode(const std::vector<Value>& values, std::size_t elements) const;

    std::shared_ptr<const core::Field> field_;
    Integer p_;
    isoforge_operation operation_;
    Integer exponent_;
    std::vector<Value> a_;
    std::vector<Value> b_;
};

}  // namespace isoforge::bench::bulk
