#include <algorithm>
#include "host/finder/search/products.hpp"

#include "host/finder/search/frontier.hpp"
#include "tests/finder/search/oracle.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::search;

namespace {

std::vector<Region> cut(const Space& space, double size) {
    const Estimator estimator(space);
    Frontier frontier(estimator);
    std::vector<Region> regions;
    while (const auto piece = frontier.take(size)) regions.push_back(piece->region);
    return regions;
}

}  // namespace

TEST_CASE("the tree of regions is the one that stored runs rely on") {
    const Space space = make_space({3, 5, 7, 11}, 353, 479, 32, 9);
    const Region root = whole_region(space);
    CHECK(root == Region{{{2, 302}, {0, 204}, {0, 169}, {0, 137}}});
    CHECK(halves(space, root)[0] == Region{{{2, 302}, {0, 204}, {0, 169}, {0, 68}}});
    CHECK(halves(space, root)[1] == Region{{{2, 151}, {0, 102}, {0, 84}, {69, 137}}});

    Region unit = root;
    while (!unit.is_unit()) unit = halves(space, unit)[0];
    CHECK(unit == Region{{{2, 302}, {0, 204}, {0, 10}, {0, 0}}});
}

TEST_CASE("a region ends at the last power that fits, also where that is a close call") {
    // 2^32 - 5 to any small power is just below a power of 2, and 2^31 + 11 just above one.
    for (const std::uint32_t prime : {3U, 127U, 2147483659U, 4294967291U}) {
        for (unsigned bits = 1; bits <= 200; ++bits) {
            const unsigned last = whole_region(make_space({prime}, 1, bits, 8)).ranges[0].last;
            CAPTURE(prime, bits);
            CHECK(bit_length(power(prime, last)) <= bits);
            CHECK(bit_length(power(prime, last + 1)) > bits);
        }
    }
}

TEST_CASE("each hit lies in one piece, however large the pieces are") {
    for (const auto& known : test::known_spaces(1e11)) {
        for (const double share : {0.5, 0.01}) {
            CAPTURE(known.name, share);
            const std::vector<Region> regions = cut(known.space, share * known.candidates);
            CHECK(std::ranges::all_of(known.hits, [&](const Exponents& hit) {
                return std::ranges::count_if(regions,
                                             [&](const Region& region) { return region.contains(hit); }) == 1;
            }));
        }
    }
}

TEST_CASE("a piece may be smaller than a unit, which can take a minute where nearly every number is a hit") {
    const Estimator estimator(make_space(odd_primes_up_to(1626), 4000, 4096, 8));
    Frontier frontier(estimator);
    for (int piece = 0; piece < 20; ++piece) CHECK(frontier.take(1000)->candidates <= 1000);
}

TEST_CASE("the first piece of a vast space comes at once") {
    const Estimator estimator(make_space(odd_primes_up_to(1000), 2000, 2100, 32));
    CHECK(estimator.candidates() > 1e100);
    CHECK(Frontier(estimator).take(1e10)->candidates <= 1e10);
}

TEST_CASE("the count of a list of products is never too low, and is close") {
    std::mt19937_64 random(3);
    for (int round = 0; round < 200; ++round) {
        std::vector<Progression> progressions;
        for (const std::uint32_t prime : odd_primes_up_to(23)) {
            if (random() % 3 != 0) progressions.emplace_back(0, prime, 1 + random() % 3, 2 + random() % 9);
        }
        const auto room = static_cast<Size>(random() % (50 * one_bit));
        const auto listed = static_cast<double>(Products(progressions, room).size());
        const double bound = ProductCount(room, progressions).bound();
        CHECK((listed <= bound && bound <= 1.1 * listed + 1));
    }
}
