#include "tools/cli/search/report.hpp"

#include <fmt/format.h>

#include <cmath>

namespace isoforge::cli {
namespace {

constexpr std::size_t hits_shown = 20;

std::string positions_text(const std::vector<unsigned>& positions) {
    return positions.empty() ? "-" : fmt::format("{}", fmt::join(positions, " "));
}

void print_hit_table(const search::Space& space, std::span<const search::Exponents> hits) {
    const std::size_t shown = hits.size() <= hits_shown ? hits.size() : hits_shown / 4;
    Table table(
        shown == hits.size()
            ? "Hits"
            : fmt::format("The first {} of {} hits (--json or --csv prints them all)", shown, hits.size()),
        {{"m", "m"}, {"bits", "bits"}, {"zero_words", "zero words"}});
    for (const search::Exponents& hit : hits.first(shown)) {
        const Integer m = space.value(hit);
        table.add({Factors::of(space.primes, hit).to_string(), bit_length(m),
                   positions_text(search::zero_words(m, space.word_bits))});
    }
    table.print(Format::text);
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
                   {"word", shape.word_bits},
                   {"spare_bits", shape.spare_bits},
                   {"zero_words", shape.zero_words},
                   {"reduction_products", shape.products},
                   {"isogeny_cost", std::round(shape.isogeny_cost)}};  // null if infinite
    if (!shape.m.complete()) object["unfactored"] = to_hex(shape.m.rest);
    return object;
}

void print_line(const Json& object) { fmt::print("{}\n", object.dump()); }

void print_hits(const search::Space& space, std::span<const search::Exponents> hits, Format format,
                unsigned threads) {
    const auto factors_of = [&](std::size_t i) { return Factors::of(space.primes, hits[i]); };
    if (format == Format::text) {
        if (hits.empty()) return fmt::print("No hits.\n");
        print_hit_table(space, hits);
        moduli::Filters filters;
        filters.word_bits = space.word_bits;
        return print_moduli(moduli::best_moduli({hits.size(), factors_of}, filters, default_top, threads),
                            format);
    }

    if (format == Format::csv) fmt::print("{}", csv_line({"m", "factors", "bits", "zero_words", "word"}));
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const Integer m = space.value(hits[i]);
        const std::vector<unsigned> zeros = search::zero_words(m, space.word_bits);
        if (format == Format::csv) {
            fmt::print("{}", csv_line({to_hex(m), factors_of(i).to_string(), bit_length(m),
                                       positions_text(zeros), space.word_bits}));
        } else {
            print_line({{"m", to_hex(m)},
                        {"factors", to_json(factors_of(i))},
                        {"bits", bit_length(m)},
                        {"zero_words", zeros},
                        {"word", space.word_bits}});
        }
    }
}

Json summary_of(const search::Space& space, std::size_t hits) {
    return {{"format", hit_file_format}, {"space", to_json(space)}, {"hits", hits}};
}

void print_moduli(std::span<const moduli::Shape> ranked, Format format) {
    if (format == Format::json) {
        for (const moduli::Shape& shape : ranked) print_line(to_json(shape));
        return;
    }
    if (ranked.empty() && format == Format::text) return fmt::print("No prime 2^x*m - 1 among them.\n");
    Table table(
        ranked.empty() ? "" : fmt::format("The best moduli, for {}-bit words", ranked.front().word_bits),
        {{"rank", "rank"},
         {"p", "p"},
         {"bits", "bits"},
         {"spare_bits", "spare"},
         {"zero_words", "zero words"},
         {"reduction_products", "reduction"},
         {"isogeny_cost", "isogeny"}});
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        const moduli::Shape& shape = ranked[i];
        table.add({i + 1, shape.expression(), shape.bits, shape.spare_bits, positions_text(shape.zero_words),
                   shape.products,
                   std::isfinite(shape.isogeny_cost) ? Cell(std::llround(shape.isogeny_cost)) : Cell()});
    }
    table.print(format);
    if (format == Format::text) {
        fmt::print(
            "reduction: word products in one reduction; isogeny: field products in one of degree m, about\n");
    }
}

}  // namespace isoforge::cli
