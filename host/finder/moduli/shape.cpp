#include "host/finder/moduli/shape.hpp"

#include <fmt/core.h>

#include "host/finder/moduli/isogeny_cost.hpp"
#include "host/finder/search/space.hpp"
#include "host/library/field/reduction_plan.hpp"

namespace isoforge::moduli {

Shape::Shape(unsigned two_power, Factors odd_part, unsigned word_size)
    : x(two_power), m(std::move(odd_part)), word_bits(word_size), isogeny_cost(odd_isogeny_cost(m)) {
    const Integer value = m.value();
    const Integer modulus = (value << x) - 1;
    const ReductionPlan plan = plan_reduction(limbs_of(modulus), word_bits);
    bits = bit_length(modulus);
    spare_bits = plan.spare_bits;
    zero_words = search::zero_words(value, word_bits);
    products = plan.word_products();
}

Shape Shape::of(const Integer& p, unsigned word_size) {
    Integer odd_part = p + 1;
    const unsigned two_power = remove_factor(odd_part, 2);
    return {two_power, factor(odd_part), word_size};
}

Factors Shape::successor() const {
    Factors factors = m;
    factors.powers.insert(factors.powers.begin(), {2, x});
    return factors;
}

std::string Shape::expression() const {
    const std::string odd_part = m.to_string();
    return fmt::format("{}{}-1", x == 1 ? "2" : fmt::format("2^{}", x),
                       odd_part == "1" ? "" : "*" + odd_part);
}

std::string Shape::short_expression() const { return successor().to_short_string() + "-1"; }

bool ranks_above(const Shape& a, const Shape& b) {
    if (a.products != b.products) return a.products < b.products;
    if (a.isogeny_cost != b.isogeny_cost) return a.isogeny_cost < b.isogeny_cost;
    return a.p() < b.p();
}

}  // namespace isoforge::moduli
