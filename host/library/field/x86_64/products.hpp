#pragma once

#include <map>

#include "host/library/field/x86_64/assembler.hpp"

namespace isoforge::core::x86_64 {

// Double-width products of any length, as routines that are assembled once and then called. Short ones go by
// rows and long ones by Karatsuba's method, so the code that runs most stays small enough for the micro-op
// cache.
class ProductRoutines {
public:
    explicit ProductRoutines(Assembler& assembler) : assembler_(assembler) {}

    // These write the product into the routine itself. x and y are equally long, and `into` is twice that.
    Number multiply(Routine& routine, const Number& x, const Number& y, const Number& into = {});
    Number square(Routine& routine, const Number& x, const Number& into = {});

    // These call it. The product is on the stack unless `into` is given.
    Number call_multiply(Routine& routine, const Number& x, const Number& y, Number into = {});
    Number call_square(Routine& routine, const Number& x, Number into = {});

private:
    Assembler& assembler_;
    std::map<std::size_t, Callee> multiplications_;
    std::map<std::size_t, Callee> squarings_;
};

}  // namespace isoforge::core::x86_64
