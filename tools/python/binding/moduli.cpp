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

// The arguments of the package's Modulus.
nb::dict members_of(const Shape& shape, std::span<const std::string> variables = {}) {
    nb::dict factors;
    for (const auto [prime, exponent] : shape.m.powers) factors[nb::int_(prime)] = exponent;
    nb::dict values;
    for (std::size_t i = 0; i < variables.size(); ++i) values[variables[i].c_str()] = shape.values[i];

    nb::dict members;
    members["p"] = shape.p();
    members["expression"] = shape.expression();
    members["primality"] = std::array{"composite", "probable", "proved"}[static_cast<int>(shape.primality)];
    members["bits"] = shape.bits;
    members["two_power"] = shape.x;
    members["m"] = shape.m.value();
    members["factors"] = factors;
    members["word"] = shape.word_bits;
    members["spare_bits"] = shape.spare_bits;
    members["zero_words"] = nb::tuple(nb::cast(shape.zero_words));
    members["reduction_products"] = shape.products;
    members["isogeny_cost"] = shape.isogeny_cost;
    members["values"] = values;
    return members;
}

nb::list list_of(const std::vector<Shape>& shapes, std::span<const std::string> variables = {}) {
    nb::list all;
    for (const Shape& shape : shapes) all.append(members_of(shape, variables));
    return all;
}

// Each m comes with the expression that it was typed as, or with an empty one.
nb::list rank(const std::vector<std::pair<Integer, std::string>>& odd_parts, const Interval& two_power,
              bool aligned, unsigned word_bits, unsigned spare_bits, std::size_t top, unsigned threads) {
    const Filters filters{word_bits, range_of(two_power), aligned, spare_bits};
    return list_of(watched([=](StopFlag& stop) {
        const auto factors_at = [&](std::size_t i) {
            const auto& [m, typed] = odd_parts[i];
            return factor(m, typed.empty() ? std::vector<Integer>() : prime_expression(typed).parts());
        };
        return best_moduli({odd_parts.size(), factors_at}, filters, top, threads, stop);
    }));
}

// Each range is (name, first, last, step).
nb::list scan_form(const std::string& text,
                   const std::vector<std::tuple<std::string, Integer, Integer, Integer>>& ranges,
                   const Interval& bits, unsigned word_bits, unsigned spare_bits, std::size_t top,
                   unsigned threads) {
    const Expression form(text);
    const Filters filters{word_bits, {}, false, spare_bits};
    std::vector<Variable> variables;
    variables.reserve(ranges.size());
    for (const auto& [name, first, last, step] : ranges) variables.push_back({name, first, last, step});
    const auto work = [scan = Scan(form, variables, range_of(bits), filters), filters, top,
                       threads](StopFlag& stop) {
        Ranking ranking(filters, top);
        scan.run(ranking, threads, stop, [](std::uint64_t /*tried*/) {});
        return stop ? std::vector<Shape>() : ranking.proved(threads, stop);
    };
    return list_of(watched(work), form.variables());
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
nb::tuple inspect_number(const std::string& text, unsigned word_bits) {
    const auto [shape, certificate] = watched([=](StopFlag& /*stop*/) { return inspect(text, word_bits); });
    return nb::make_tuple(members_of(shape), describe(shape),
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

void bind_moduli(nb::module_& module) {
    module.attr("LIMITS")["number"] = Expression::max_bits;
    module.attr("LIMITS")["modulus"] = ISOFORGE_MAX_MODULUS_BITS;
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
