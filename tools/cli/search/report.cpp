#include "tools/cli/search/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/finder/search/count.hpp"

namespace isoforge::cli {

Cell positions_cell(const std::vector<unsigned>& positions) {
    return positions.empty() ? Cell() : Cell(fmt::format("{}", fmt::join(positions, " ")));
}

Json to_json(const Factors& factors) {
    Json object = Json::object();
    for (const auto [prime, exponent] : factors.powers) object[std::to_string(prime)] = exponent;
    return object;
}

Json to_json(const search::Space& space) {
    return {{"primes", space.primes},
            {"bits", {space.min_bits, space.max_bits}},
            {"word", space.word_bits},
            {"multiple_of", Factors::of(space.primes, space.required).to_string()}};
}

Json to_json(const moduli::Shape& shape) {
    Json object = {{"p", shape.expression()},
                   {"x", shape.x},
                   {"m", to_hex(shape.m.value())},
                   {"factors", to_json(shape.m)},
                   {"bits", shape.bits},
                   {"proved", shape.primality == moduli::Primality::proved},
                   {"word", shape.word_bits},
                   {"spare_bits", shape.spare_bits},
                   {"zero_words", shape.zero_words},
                   {"reduction_products", shape.products},
                   {"isogeny_cost", std::round(shape.isogeny_cost)}};  // null if infinite
    if (!shape.m.complete()) object["unfactored"] = to_hex(shape.m.rest);
    return object;
}

void print_line(const Json& object) { fmt::print("{}\n", object.dump()); }

Json summary_of(const search::Space& space, std::size_t hits) {
    return {{"format", hit_file_format}, {"space", to_json(space)}, {"hits", hits}};
}

Json candidates_keys(const search::Estimator& estimator, unsigned threads) {
    constexpr double exact_up_to = 2e12;  // beyond this, counting can take longer than a GPU's search
    const bool exact = estimator.candidates() <= exact_up_to;
    return {{"candidates",
             exact ? Json(search::count_exactly(estimator, threads)) : Json(estimator.candidates())},
            {"exact", exact}};
}

void print_moduli(std::span<const moduli::Shape> ranked, Format format,
                  std::span<const std::string> variables) {
    if (format == Format::json) {
        for (const moduli::Shape& shape : ranked) {
            Json object = to_json(shape);
            for (std::size_t i = 0; i < variables.size(); ++i) {
                const Integer& value = shape.values[i];
                object["values"][variables[i]] =
                    bit_length(value) <= 53 ? Json(value.get_si()) : Json(value.get_str());
            }
            print_line(object);
        }
        return;
    }
    if (ranked.empty() && format == Format::text) return fmt::print("No prime among them.\n");

    std::vector<Table::Column> columns{{"rank", "rank"},
                                       {"p", "p"},
                                       {"bits", "bits"},
                                       {"spare_bits", "spare"},
                                       {"zero_words", "zero words"},
                                       {"reduction_products", "reduction"},
                                       {"isogeny_cost", "isogeny"},
                                       {"primality", "prime"}};
    for (const std::string& name : variables) columns.push_back({"value_" + name, name});
    Table table(
        ranked.empty() ? "" : fmt::format("The best moduli, for {}-bit words", ranked.front().word_bits),
        columns);
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        const moduli::Shape& shape = ranked[i];
        std::vector<Cell> row{i + 1,
                              format == Format::text ? shape.short_expression() : shape.expression(),
                              shape.bits,
                              shape.spare_bits,
                              positions_cell(shape.zero_words),
                              shape.products,
                              Cell::rounded(shape.isogeny_cost),
                              shape.primality == moduli::Primality::proved ? "proved" : "probable"};
        for (const Integer& value : shape.values)
            row.push_back(value.fits_slong_p() ? Cell(value.get_si()) : Cell(value.get_str()));
        table.add(std::move(row));
    }
    table.print(format);
    if (format == Format::text) {
        fmt::print(
            "reduction: word products in one reduction. isogeny: estimated field products for degree m.\n");
    }
}

}  // namespace isoforge::cli
