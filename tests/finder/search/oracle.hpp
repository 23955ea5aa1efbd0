#pragma once

#include <filesystem>
#include <random>

#include "host/finder/search/searcher.hpp"

namespace isoforge::test {

struct KnownSpace {
    std::string name;
    search::Space space;
    std::uint64_t candidates = 0;
    std::vector<search::Exponents> hits;  // in order
};

std::vector<KnownSpace> read_spaces(const std::filesystem::path& path);

// Those of tests/finder/search/spaces.jsonl with at most so many candidates.
std::vector<KnownSpace> known_spaces(double most_candidates);

// Visits every number with GMP. It shares no code with the search.
KnownSpace enumerate(const search::Space& space);

// Any primes, lengths, word size and required factor, with about so many numbers up to the greatest length.
search::Space random_space(std::mt19937_64& random, double numbers);

// A space of about so many numbers around a number that has a zero 64-bit word.
search::Space space_around_zero_limb(std::mt19937_64& random, unsigned word_bits, double numbers);

// Checks that these searchers find exactly the known hits.
void check_hits(const KnownSpace& known, const search::Searchers& searchers);

}  // namespace isoforge::test
