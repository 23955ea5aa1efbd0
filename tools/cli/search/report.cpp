#include "tools/cli/search/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/finder/search/count.hpp"
#include "host/library/parallel/loops.hpp"

namespace isoforge::cli {
namespace {

constexpr std::size_t hits_shown = 20;

Cell positions_cell(const std::vector<unsigned>& positions) {
    return positions.empty() ? Cell() : Cell(fmt::format("{}", fmt::join(positions, " ")));
}

std::string hits_title(unsigned word_bits) { return fmt::format("Hits, for {}-bit words", word_bits); }

void print_hit_table(const search::Space& space, std::span<const search::Exponents> hits) {
    const std::size_t shown = hits.size() <= hits_shown ? hits.size() : hits_shown / 4;
    Table table(
        shown == hits.size()
            ? hits_title(space.word_bits)
            : fmt::format("The first {} of {} hits (--json or --csv prints them all)", shown, hits.size()),
        {{"m", "m"}, {"bits", "bits"}, {"zero_words", "zero words"}});
    for (const search::Exponents& hit : hits.first(shown)) {
        const Integer m = space.value(hit);
        table.add({Factors::of(space.primes, hit).to_string(), bit_length(m),
                   positions_cell(search::zero_words(m, space.word_bits))});
    }
    table.print(Format::text);
}

// There may be millions, and a Json object or a row of cells would take most of their time. Nothing here
// needs quoting.
std::string hit_line(const Factors& hit, unsigned word_bits, Format format) {
    if (format == Format::text) return fmt::format("m = {}\n", hit.to_string());
    const Integer m = hit.value();
    const std::vector<unsigned> zeros = search::zero_words(m, word_bits);
    if (format == Format::csv) {
        return fmt::format("{},{},{},{},{}\n", to_hex(m), hit.to_string(), bit_length(m),
                           fmt::join(zeros, " "), word_bits);
    }
    std::string factors;
    for (const auto [prime, exponent] : hit.powers)
        factors += fmt::format(R"({}"{}":{})", factors.empty() ? "" : ",", prime, exponent);
    return fmt::format(R"({{"m":"{}","factors":{{{}}},"bits":{},"zero_words":[{}],"word":{}}}{})", to_hex(m),
                       factors, bit_length(m), fmt::join(zeros, ","), word_bits, '\n');
}

}  // namespace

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

void print_hit_header(unsigned word_bits, Format format) {
    if (format == Format::text) fmt::print("{}\n", hits_title(word_bits));
    if (format == Format::csv) fmt::print("{}", csv_line({"m", "factors", "bits", "zero_words", "word"}));
}

void print_hit(const Factors& hit, unsigned word_bits, Format format) {
    fmt::print("{}", hit_line(hit, word_bits, format));
}

void print_hits(const search::Space& space, std::span<const search::Exponents> hits, Format format,
                unsigned threads, std::optional<unsigned> two_power) {
    const auto factors_of = [&](std::size_t i) { return Factors::of(space.primes, hits[i]); };
    if (format == Format::text) {
        if (hits.empty()) return fmt::print("No hits.\n");
        print_hit_table(space, hits);
        const moduli::Filters filters = filters_for(space.word_bits, two_power);
        return print_moduli(moduli::best_moduli({hits.size(), factors_of}, filters, default_top, threads),
                            format);
    }

    print_hit_header(space.word_bits, format);
    constexpr std::size_t block = 1 << 15;
    for (std::size_t first = 0; first < hits.size(); first += block) {
        std::vector<std::string> lines(std::min(block, hits.size() - first));
        core::for_each_index(lines.size(), threads, [&](std::size_t i, unsigned /*thread*/) {
            lines[i] = hit_line(factors_of(first + i), space.word_bits, format);
        });
        for (const std::string& line : lines) fmt::print("{}", line);
    }
}

moduli::Filters filters_for(unsigned word_bits, std::optional<unsigned> two_power) {
    moduli::Filters filters;
    filters.word_bits = word_bits;
    if (two_power) filters.two_power = {*two_power, *two_power};
    return filters;
}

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
