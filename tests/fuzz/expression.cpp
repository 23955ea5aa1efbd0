#include "host/toolkit/number/expression.hpp"

#include "tests/fuzz/target.hpp"

void isoforge::fuzz::feed(std::string_view input) {
    const Expression expression(input);
    const Integer value = expression.evaluate(std::vector<Integer>(expression.variables().size(), 3));
    require(bit_length(value) <= Expression::max_bits, "a value keeps to the limit");
    require(parse_integer(value.get_str()) == value, "a value reads back");
}
