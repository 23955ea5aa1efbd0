#include "host/finder/moduli/criterion.hpp"

#include <algorithm>
#include <cmath>

#include "host/finder/moduli/workload.hpp"
#include "host/toolkit/number/condition.hpp"
#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"

namespace isoforge::moduli {
namespace {

std::optional<Integer> whole_cost(double cost) {
    return std::isfinite(cost) ? std::optional<Integer>(std::round(cost)) : std::nullopt;
}

std::optional<Integer> workload_of(const Shape& shape, std::initializer_list<Factors> degrees,
                                   unsigned word_bits) {
    const auto costs = OperationCosts::of(shape.p(), shape.x > 1 ? 2 : 1, word_bits);
    double total = 0;
    for (const Factors& degree : degrees) total += chain_cost(degree, costs);
    return whole_cost(total);
}

Factors two_power_of(const Shape& shape) { return {{{2, shape.x}}, 1}; }

// What an order may name, beside the variables of a scan.
struct PrimeProperty {
    std::string_view name;
    std::optional<Integer> (*of)(const Shape& shape, unsigned workload_word_bits);
    std::string_view workload = {};
};

// clang-format off
constexpr auto prime_properties = std::to_array<PrimeProperty>({
    {"p", [](const Shape& s, unsigned) -> std::optional<Integer> { return s.p(); }},
    {"x", [](const Shape& s, unsigned) -> std::optional<Integer> { return s.x; }},
    {"m", [](const Shape& s, unsigned) -> std::optional<Integer> { return s.m.value(); }},
    {"bits", [](const Shape& s, unsigned) -> std::optional<Integer> { return s.bits; }},
    {"spare", [](const Shape& s, unsigned) -> std::optional<Integer> { return s.spare_bits; }},
    {"reduction", [](const Shape& s, unsigned) -> std::optional<Integer> { return s.products; }},
    {"isogeny", [](const Shape& s, unsigned) { return whole_cost(s.isogeny_cost); }},
    {"two", [](const Shape& s, unsigned word) { return workload_of(s, {two_power_of(s)}, word); }, "the 2-power isogeny"},
    {"odd", [](const Shape& s, unsigned word) { return workload_of(s, {s.m}, word); }, "the odd isogeny"},
    {"both", [](const Shape& s, unsigned word) { return workload_of(s, {two_power_of(s), s.m}, word); }, "both isogenies"},
});
// clang-format on

}  // namespace

Criterion::Criterion(const OrderChoice& choice, std::span<const std::string> variables)
    : word_bits_(choice.word_bits) {
    std::string text = plain_text(choice.text);
    const std::string word = std::ranges::count(variables, text) > 0 ? "" : bare_word(text);
    if (word == "default") return;
    std::vector<std::string> names(variables.begin(), variables.end());
    for (const PrimeProperty& property : prime_properties) names.emplace_back(property.name);

    meaning_ = excerpt(text);
    const auto* named =
        std::ranges::find(prime_properties, word == "two-power" ? "two" : word, &PrimeProperty::name);
    if (named != prime_properties.end()) {
        // A variable of that name does not hide it here.
        std::fill_n(names.begin(), variables.size(), "");
        text = named->name;
        if (!named->workload.empty())
            meaning_ = fmt::format("estimated products of {}-bit words for {}", word_bits_, named->workload);
    }
    is_by_twist_ = word == "twist";
    if (is_by_twist_) {
        std::fill_n(names.begin(), variables.size(), "");
        text = fmt::format("-log2(smooth(p^2-1, {}))", choice.twist_bound);
    }
    try {
        expression_ = expression_over(text, names);
    } catch (const InputError& error) {
        throw InputError("an order is default, two, odd, both, twist or an expression: {}", error.what());
    }
    if (Expression(text).variables().empty())
        throw InputError("the order {} is the same for every prime; try two, odd, both or twist",
                         excerpt(text));
}

std::optional<mpq_class> Criterion::score(const Shape& shape) const {
    if (!expression_) return std::nullopt;
    std::vector<Integer> values = shape.values;
    for (const PrimeProperty& property : prime_properties) {
        std::optional<Integer> value = expression_->uses(values.size()) ? property.of(shape, word_bits_) : 0;
        if (!value) return std::nullopt;
        values.push_back(std::move(*value));
    }
    mpq_class score;
    if (!expression_->value_at(score, values)) return std::nullopt;
    return score;
}

}  // namespace isoforge::moduli
