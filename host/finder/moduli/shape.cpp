#include "host/finder/moduli/shape.hpp"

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

Shape Shape::of(const Integer& p, unsigned word_size, std::span<const Integer> hints, Factoring effort) {
    Integer odd_part = p + 1;
    const unsigned two_power = remove_factor(odd_part, 2);
    Shape shape(two_power, factor(odd_part, hints, effort), word_size);
    if (shape.m.complete() || suffices(p, shape.successor(), Neighbour::successor)) return shape;
    if (Factors known = factor(p - 1, hints, effort); suffices(p, known, Neighbour::predecessor)) {
        shape.is_written_by_predecessor = known.powers.back().prime > trial_division_bound &&
                                          !suffices(p, factor(p - 1, {}, effort), Neighbour::predecessor);
        shape.predecessor = std::move(known);
    }
    return shape;
}

Factors Shape::successor() const {
    Factors factors = m;
    factors.powers.insert(factors.powers.begin(), {2, x});
    return factors;
}

Proof Shape::proof(const std::atomic<bool>& stop) const {
    return predecessor ? prove(p(), *predecessor, stop, Neighbour::predecessor)
                       : prove(p(), successor(), stop);
}

std::string Shape::expression() const {
    return is_written_by_predecessor ? predecessor->to_string() + "+1" : successor().to_string() + "-1";
}

std::string Shape::short_expression() const {
    return is_written_by_predecessor ? expression() : successor().to_short_string() + "-1";
}

bool ranks_above(const Shape& a, const Shape& b) {
    if (a.score != b.score) return a.score && (!b.score || *a.score < *b.score);
    if (a.products != b.products) return a.products < b.products;
    if (a.isogeny_cost != b.isogeny_cost) return a.isogeny_cost < b.isogeny_cost;
    return a.p() < b.p();
}

}  // namespace isoforge::moduli
