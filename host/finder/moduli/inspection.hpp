#pragma once

#include <string_view>

#include "host/finder/moduli/shape.hpp"

namespace isoforge::moduli {

struct Inspection {
    Shape shape;
    std::optional<Certificate> certificate;  // if the shape's primality is `proved`
};

// Takes an expression or a preset. Throws InputError unless it is odd and has the size of a modulus.
Inspection inspect(std::string_view text, unsigned word_bits);

// For people, as the end of "p is ...".
const char* describe(const Shape& shape);

}  // namespace isoforge::moduli
