#include "tools/python/binding/moduli.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <isoforge/field.h>

#include "host/finder/emit/emit.hpp"
#include "host/finder/moduli/certificate_json.hpp"
#include "host/finder/moduli/inspection.hpp"
#include "host/finder/moduli/scan.hpp"
#include "host/finder/moduli/twist.hpp"
#include "host/toolkit/json/record.hpp"
#include "host/toolkit/number/compound.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/python/binding/calls.hpp"
#include "tools/python/binding/integers.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

using namespace moduli;
using Interval = std::optional<std::pair<unsigned, unsigned>>;

std::optional<Range> range_of(const Interval& interval) {
    if (!interval) return std::nullopt;
    return Range{interval->first, interval->second};
}

// The text, the bound of the twist, and the word size of a workload.
using OrderMembers = std::tuple<std::string, std::uint32_t, unsigned>;

OrderChoice order_of(const OrderMembers& members) {
    return {std::get<0>(members), std::get<1>(members), std::get<2>(members)};
}

nb::dict exponents_of(const Factors& factors) {
    nb::dict exponents;
    for (const auto [prime, exponent] : factors.powers) exponents[nb::int_(prime)] = exponent;
    return exponents;
}

// The arguments of the package's Modulus.
nb::dict members_of(const Shape& shape, std::uint32_t twist_bound,
                    std::span<const std::string> variables = {}) {
    nb::dict values;
    for (std::size_t i = 0; i < variables.size(); ++i) values[variables[i].c_str()] = shape.values[i];

    nb::dict members;
    members["p"] = shape.p();
    members["expression"] = shape.expression();
    members["primality"] = std::array{"composite", "probable", "proved"}[static_cast<int>(shape.primality)];
    members["bits"] = shape.bits;
    members["two_power"] = shape.x;
    members["m"] = shape.m.value();
    members["factors"] = exponents_of(shape.m);
    members["word"] = shape.word_bits;
    members["spare_bits"] = shape.spare_bits;
    members["zero_words"] = nb::tuple(nb::cast(shape.zero_words));
    members["reduction_products"] = shape.products;
    members["isogeny_cost"] = shape.isogeny_cost;
    members["values"] = values;
    members["twist_factors"] = exponents_of(twist_factors(shape.p(), twist_bound));
    if (const auto& score = shape.score)
        members["score"] =
            score->get_den() == 1 ? nb::cast(Integer(score->get_num())) : nb::cast(score->get_d());
    return members;
}

nb::list list_of(const std::vector<Shape>& shapes, std::uint32_t twist_bound,
                 std::span<const std::string> variables = {}) {
    nb::list all;
    for (const Shape& shape : shapes) all.append(members_of(shape, twist_bound, variables));
    return all;
}

// Each m comes with the expression that it was typed as, or with an empty one.
nb::list rank(const std::vector<std::pair<Integer, std::string>>& odd_parts, const Interval& two_power,
              bool aligned, unsigned word_bits, unsigned spare_bits, std::size_t top, unsigned threads,
              const OrderMembers& order) {
    const Filters filters{word_bits, range_of(two_power), aligned, spare_bits};
    const auto work = [=, criterion = Criterion(order_of(order))](StopFlag& stop) {
        const auto factors_at = [&](std::size_t i) {
            const auto& [m, typed] = odd_parts[i];
            return factor(m, typed.empty() ? std::vector<Integer>() : prime_expression(typed).parts());
        };
        return best_moduli({odd_parts.size(), factors_at}, filters, top, threads, stop, criterion);
    };
    return list_of(watched(work), order_of(order).twist_bound);
}

// Each range is a name and its values as text. Returns the primes, and what stopped every candidate.
nb::tuple scan_form(const std::string& form, const std::vector<std::pair<std::string, std::string>>& ranges,
                    const std::vector<std::string>& conditions, const Interval& bits, unsigned word_bits,
                    unsigned spare_bits, std::size_t top, unsigned threads, const OrderMembers& order) {
    ScanRequest request{
        form, {}, conditions, range_of(bits), {word_bits, {}, false, spare_bits}, order_of(order), top};
    for (const auto& [name, values] : ranges) request.ranges.push_back({name, values});
    const Scan scan(request);
    const auto [primes, obstacle] = watched([scan, threads](StopFlag& stop) {
        Ranking ranking = scan.empty_ranking();
        const Scan::Counts counts = scan.run(ranking, threads, stop, [](std::uint64_t /*tried*/) {});
        return std::pair(stop ? std::vector<Shape>() : ranking.proved(threads, stop), scan.obstacle(counts));
    });
    return nb::make_tuple(list_of(primes, request.order.twist_bound, scan.variables()), obstacle);
}

// The arguments of the package's Certificate: p, the primes, and a Lucas parameter or else a base.
using CertificateMembers = std::tuple<Integer, std::vector<std::uint64_t>, std::optional<std::uint64_t>,
                                      std::optional<std::uint64_t>>;

CertificateMembers members_of(const Certificate& certificate) {
    const auto& [p, primes, witness, neighbour] = certificate;
    if (neighbour == Neighbour::successor) return {p, primes, witness, std::nullopt};
    return {p, primes, std::nullopt, witness};
}

Certificate certificate_of(const CertificateMembers& members) {
    const auto& [p, primes, lucas_parameter, base] = members;
    return {p, primes, base ? *base : lucas_parameter.value(),
            base ? Neighbour::predecessor : Neighbour::successor};
}

// The members of the Modulus, what its primality means, and those of its certificate.
nb::tuple inspect_number(const std::string& text, unsigned word_bits, std::uint32_t twist_bound) {
    const auto [shape, certificate] = watched([=](StopFlag& /*stop*/) { return inspect(text, word_bits); });
    return nb::make_tuple(members_of(shape, twist_bound), describe(shape),
                          certificate ? nb::cast(members_of(*certificate)) : nb::none());
}

std::optional<std::string> flaw_of(const CertificateMembers& members) {
    return watched([=](StopFlag& /*stop*/) { return find_flaw(certificate_of(members)); });
}

// Its members, and a warning that may be empty.
std::pair<CertificateMembers, std::string> read_certificate(std::string_view text) {
    std::set<std::string> ignored;
    const Certificate certificate = certificate_from_json(text, ignored);
    return {members_of(certificate), warning_about_keys(ignored)};
}

nb::tuple progression_of(std::string_view text) {
    const auto [first, last, step] = parse_progression(text);
    return nb::make_tuple(first, last, step);
}

std::string emit_header(const std::string& prime, int target, std::optional<unsigned> word_bits,
                        const std::string& prefix) {
    return watched([=](StopFlag& /*stop*/) {
        return emit::write_header({prime, static_cast<emit::Target>(target), word_bits, prefix});
    });
}

nb::dict preset_expressions() {
    nb::dict all;
    for (const Preset& preset : presets()) all[nb::cast(preset.name)] = preset.expression;
    return all;
}

}  // namespace

nb::list list_of_moduli(const std::vector<Shape>& shapes) { return list_of(shapes, quick_division_bound); }

void bind_moduli(nb::module_& module) {
    module.attr("LIMITS")["number"] = Expression::max_bits;
    module.attr("LIMITS")["modulus"] = ISOFORGE_MAX_MODULUS_BITS;
    module.attr("LIMITS")["smooth"] = trial_division_bound;
    module.def("parse_integer", parse_integer)
        .def("parse_real", parse_real)
        .def("parse_progression", progression_of)
        .def("split_numbers", split_numbers)
        .def("is_preset", [](std::string_view text) { return find_preset(text) != nullptr; })
        .def("variables", [](const std::string& text) { return Expression(text).variables(); })
        .def("presets", preset_expressions)
        .def("rank", rank)
        .def("scan", scan_form)
        .def("inspect", inspect_number)
        .def("find_flaw", flaw_of)
        .def("certificate_to_json",
             [](const CertificateMembers& members) { return certificate_to_json(certificate_of(members)); })
        .def("certificate_from_json", read_certificate)
        .def("emit", emit_header);
}

}  // namespace isoforge::python
