#include "tests/finder/search/oracle.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/finder/search/run.hpp"
#include "host/toolkit/number/expression.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace isoforge::test {
namespace {

using search::Exponents;
using search::Space;

bool has_zero_word(const Integer& m, unsigned word_bits) {
    const std::string hex = m.get_str(16);
    const std::size_t digits = word_bits / 4;
    for (std::size_t end = hex.size(); end > digits; end -= digits) {
        if (hex.find_first_not_of('0', end - digits) >= end) return true;
    }
    return false;
}

void visit(KnownSpace& known, Exponents exponents, Integer m, std::size_t prime) {
    const Space& space = known.space;
    if (prime < space.primes.size()) {
        for (; bit_length(m) <= space.max_bits; m *= space.primes[prime], ++exponents[prime])
            visit(known, exponents, m, prime + 1);
    } else if (bit_length(m) >= space.min_bits) {
        ++known.candidates;
        if (has_zero_word(m, space.word_bits)) known.hits.push_back(exponents);
    }
}

double numbers_up_to(Space space) {
    space.min_bits = 1;
    return search::Estimator(space).candidates();
}

}  // namespace

std::vector<KnownSpace> read_spaces(const std::filesystem::path& path) {
    std::vector<KnownSpace> spaces;
    for (const std::string& line : lines_of(read_file(path))) {
        const auto entry = nlohmann::json::parse(line);
        spaces.push_back({entry["name"],
                          search::make_space(entry["primes"], entry["bits"][0], entry["bits"][1],
                                             entry["word"], parse_natural(entry.value("multiple_of", "1"))),
                          entry["candidates"], entry["hits"]});
        std::ranges::sort(spaces.back().hits);
    }
    return spaces;
}

std::vector<KnownSpace> known_spaces(double most_candidates) {
    std::vector<KnownSpace> spaces = read_spaces(source_path("tests/finder/search/spaces.jsonl"));
    std::erase_if(spaces, [&](const KnownSpace& known) { return known.candidates > most_candidates; });
    REQUIRE_FALSE(spaces.empty());
    return spaces;
}

KnownSpace enumerate(const Space& space) {
    KnownSpace known{space.description() + ", word " + std::to_string(space.word_bits), space, 0, {}};
    visit(known, space.required, space.value(space.required), 0);
    return known;
}

Space random_space(std::mt19937_64& random, double numbers) {
    // Powers of 257, 65537 and 2^31 - 1 have real runs of zeros and of ones, which try the error bounds.
    std::vector<std::uint32_t> primes{3,  3,  3,  5,  5,   7,   7,    11,    13,         17,
                                      19, 23, 29, 31, 127, 257, 1009, 65537, 2147483647, 4294967291};
    std::ranges::shuffle(primes, random);
    primes.resize(1 + random() % 9);
    Integer required = 1;
    for (const std::uint32_t prime : primes)
        required *= power(prime, random() % 3 == 0 ? random() % (400 / bit_length(prime)) : 0);

    Space space = search::make_space(primes, 1, bit_length(required), 8 << random() % 4, required);
    for (unsigned step = 2048; step > 0; step /= 2) {
        Space longer = space;
        longer.max_bits = std::min(space.max_bits + step, Space::most_bits);
        if (numbers_up_to(longer) <= numbers) space = longer;
    }
    const unsigned span = random() % 2 == 0 ? std::min(space.max_bits, 12U) : space.max_bits;
    space.min_bits = space.max_bits - random() % span;
    return space;
}

Space space_around_zero_limb(std::mt19937_64& random, unsigned word_bits, double numbers) {
    const Integer m = parse_natural(
        "5^13*7^6*11*13*19^5*23^3*29^4*31^2*37^17*41*43^2*47*53^3*59^2*61^2*67*71^7*73*79^2*83^3*89^2*97");
    Space space = search::make_space(search::odd_primes_up_to(97), bit_length(m) - random() % 9,
                                     bit_length(m) + random() % 3, word_bits, m);
    while (numbers_up_to(space) < numbers / 3) {
        std::uint16_t& exponent = space.required[random() % 9];
        if (exponent > 0) --exponent;
    }
    return space;
}

void check_hits(const KnownSpace& known, const search::Searchers& searchers) {
    CAPTURE(known.name);
    const std::vector<Exponents> found = search::find_hits(known.space, searchers);
    CAPTURE(found.size(), known.hits.size());
    CHECK((found == known.hits));
}

}  // namespace isoforge::test
