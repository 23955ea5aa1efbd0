// How hits and moduli are printed. Users keep the JSON lines as hit files, which `moduli` reads back.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "host/finder/moduli/ranking.hpp"
#include "host/finder/search/estimate.hpp"
#include "tools/cli/support/table.hpp"

namespace isoforge::cli {

using Json = nlohmann::ordered_json;

inline constexpr unsigned hit_file_format = 1;
inline constexpr std::size_t default_top = 20;

Json to_json(const Factors& factors);
Json to_json(const search::Space& space);
Json to_json(const moduli::Shape& shape);

void print_line(const Json& object);

// A hunt's hits, as they come: the header of the table or the CSV, and then a line each.
void print_hit_header(unsigned word_bits, Format format);
void print_hit(const Factors& hit, unsigned word_bits, Format format);

// As JSON or CSV, every hit. For people, the first few, and then the best moduli among all of them.
void print_hits(const search::Space& space, std::span<const search::Exponents> hits, Format format,
                unsigned threads, std::optional<unsigned> two_power = {});

// Ranks the primes 2^two_power * m - 1, or those of the usual range.
moduli::Filters filters_for(unsigned word_bits, std::optional<unsigned> two_power);

// The line that ends a hit file: the format, the space and the number of hits, to which the caller adds.
Json summary_of(const search::Space& space, std::size_t hits);

// Its keys "candidates" and "exact", for a whole space.
Json candidates_keys(const search::Estimator& estimator, unsigned threads);

// `variables` names the values of a scan.
void print_moduli(std::span<const moduli::Shape> ranked, Format format,
                  std::span<const std::string> variables = {});

}  // namespace isoforge::cli
