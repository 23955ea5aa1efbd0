#include "tools/cli/search/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/finder/moduli/twist.hpp"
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

namespace {

Cell score_cell(const std::optional<mpq_class>& score) {
    if (!score) return {};
    if (score->get_den() != 1) return {score->get_d(), "{:.6g}"};
    return bit_length(score->get_num()) <= 53 ? Cell(score->get_num().get_si())
                                              : Cell(score->get_num().get_str());
}

Json ranked_json(const moduli::Shape& shape, const ModuliColumns& extra) {
    Json object = to_json(shape);
    const auto exact = [](const Integer& n) {
        return bit_length(n) <= 53 ? Json(n.get_si()) : Json(n.get_str());
    };
    for (std::size_t i = 0; i < extra.variables.size(); ++i)
        object["values"][extra.variables[i]] = exact(shape.values[i]);
    if (extra.twist_bound > 0)
        object["twist_factors"] = to_json(moduli::twist_factors(shape.p(), extra.twist_bound));
    if (extra.shows_twist) object["smooth_bits"] = moduli::smooth_bits(shape.p(), extra.twist_bound);
    if (extra.criterion != nullptr && extra.criterion->expression() != nullptr) {
        const auto& score = shape.score;
        object["score"] = !score                  ? Json()
                          : score->get_den() == 1 ? exact(score->get_num())
                                                  : Json(score->get_d());
    }
    return object;
}

}  // namespace

void print_moduli(std::span<const moduli::Shape> ranked, Format format, const ModuliColumns& extra) {
    if (format == Format::json) {
        for (const moduli::Shape& shape : ranked) print_line(ranked_json(shape, extra));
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
    for (const std::string& name : extra.variables) columns.push_back({"value_" + name, name});
    const bool shows_score = extra.criterion != nullptr && extra.criterion->expression() != nullptr &&
                             !extra.criterion->is_by_twist();
    if (shows_score) columns.push_back({"score", "score"});
    if (extra.shows_twist) columns.insert(columns.end(), {{"smooth_bits", "smooth"}, {"twist", "twist"}});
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
        if (shows_score) row.push_back(score_cell(shape.score));
        if (extra.shows_twist) {
            row.emplace_back(moduli::smooth_bits(shape.p(), extra.twist_bound), "{:.1f}");
            row.emplace_back(Factors{moduli::twist_factors(shape.p(), extra.twist_bound).powers}.to_string());
        }
        table.add(std::move(row));
    }
    table.print(format);
    if (format != Format::text) return;
    fmt::print(
        "reduction: word products in one reduction. isogeny: estimated field products for degree m.\n");
    if (shows_score) fmt::print("score: {}; the least is best.\n", extra.criterion->meaning());
    if (extra.shows_twist) {
        fmt::print(
            "smooth: bits of p^2 - 1 in primes up to {}. twist: the odd ones among them that divide p - 1.\n",
            extra.twist_bound);
    }
}

}  // namespace isoforge::cli
