// How moduli, and the summaries of hit files, are printed.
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

// "2 5", or an empty cell.
Cell positions_cell(const std::vector<unsigned>& positions);

// The line that ends a hit file: the format, the space and the number of hits, to which the caller adds.
Json summary_of(const search::Space& space, std::size_t hits);

// Its keys "candidates" and "exact", for a whole space.
Json candidates_keys(const search::Estimator& estimator, unsigned threads);

// What a list of moduli shows beside their shapes.
struct ModuliColumns {
    std::span<const std::string> variables = {};   // of a scan
    const moduli::Criterion* criterion = nullptr;  // for the scores
    std::uint32_t twist_bound = 0;                 // unless it is 0, JSON has the primes of p - 1 up to it
    bool shows_twist = false;                      // and so has a table
};

void print_moduli(std::span<const moduli::Shape> ranked, Format format, const ModuliColumns& extra = {});

}  // namespace isoforge::cli
