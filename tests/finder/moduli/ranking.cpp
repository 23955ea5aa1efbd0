#include "host/finder/moduli/ranking.hpp"

#include <algorithm>

#include "host/finder/moduli/isogeny_cost.hpp"
#include "host/finder/moduli/workload.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::moduli;

namespace {

std::vector<std::string> expressions(const std::vector<Shape>& shapes) {
    std::vector<std::string> texts(shapes.size());
    std::ranges::transform(shapes, texts.begin(), &Shape::expression);
    return texts;
}

}  // namespace

TEST_CASE("a reduction costs what the paper's Table 2 counts") {
    const Shape zero_word = Shape::of(parse_prime("zero-word-765"), 32);
    CHECK(zero_word.expression() == find_preset("zero-word-765")->expression);
    CHECK(zero_word.products == 264);
    CHECK(zero_word.zero_words == std::vector<unsigned>{2});
    CHECK(zero_word.spare_bits == 3);
    CHECK(Shape::of(parse_prime("zero-word-957"), 32).zero_words == std::vector<unsigned>{12});
    CHECK(Shape::of(parse_prime("sike-p751"), 32).products == 312);
}

TEST_CASE("the catalogue's primes have the shapes that their names promise") {
    const auto shape = [](const char* name, unsigned word_bits) {
        return Shape::of(parse_prime(name), word_bits);
    };
    CHECK(ranks_above(shape("zero32-764", 32), shape("zero-word-765", 32)));
    CHECK(ranks_above(shape("zero32-955", 32), shape("zero-word-957", 32)));
    CHECK(shape("zero64-761", 64).zero_words == std::vector<unsigned>{2});
    CHECK(shape("zero64-761", 64).m.powers.back().prime == 127);
    CHECK(shape("zero64-758", 64).zero_words == std::vector<unsigned>{1});
    CHECK(odd_isogeny_cost(shape("zero64-758", 64).m) < 0.85 * odd_isogeny_cost(shape("zero64-761", 64).m));
    CHECK(shape("unit64-762", 64).m.value() % (Integer(1) << 64) == 1);
    CHECK(shape("zero32x2-762", 32).zero_words == std::vector<unsigned>{1, 2});
    for (const char* name : {"zero64-761", "zero64-758", "unit64-762", "zero32x2-762"}) {
        CHECK(shape(name, 32).x == 384);
        CHECK(shape(name, 32).products == 240);
    }
}

TEST_CASE("small primes make the cheaper isogeny") {
    CHECK(odd_isogeny_cost(factor(power(3, 239))) < odd_isogeny_cost(factor(power(19, 88))));
    CHECK(odd_isogeny_cost(factor(1)) == 0);
    CHECK(std::isinf(odd_isogeny_cost(factor((Integer(1) << 127) - 1))));
}

TEST_CASE("the ranking is the sorted list of all primes that pass the filters") {
    const OddParts odd_parts{
        400, [](std::size_t i) { return factor(power(3, 20 + i % 20) * power(5, i / 40)); }};  // each twice
    Filters filters;
    filters.word_bits = 8;
    filters.aligned = GENERATE(false, true);
    filters.spare_bits = GENERATE(0, 2);
    if (GENERATE(false, true)) filters.two_power = Range{60, 64};

    std::vector<Shape> all;
    for (std::size_t i = 0; i < odd_parts.size; ++i) {
        if (i / 20 % 2 == 1) continue;
        const unsigned bits = bit_length(odd_parts.at(i).value());
        const Range range = filters.two_power.value_or(Range{bits - 10, bits + 10});
        for (unsigned x = range.least; x <= range.most; ++x) {
            const Shape shape(x, odd_parts.at(i), 8);
            const bool passes =
                (!filters.aligned || x % 8 == 0) && (8 - (x + bits) % 8) % 8 >= filters.spare_bits;
            if (passes && is_probable_prime(shape.p())) all.push_back(shape);
        }
    }
    std::ranges::sort(all, ranks_above);
    REQUIRE(all.size() > 5);
    CHECK(all.front().products < all.back().products);
    CHECK(expressions(best_moduli(odd_parts, filters, SIZE_MAX, 3)) == expressions(all));
    all.erase(all.begin() + 5, all.end());
    CHECK(expressions(best_moduli(odd_parts, filters, 5, 3)) == expressions(all));
}

TEST_CASE("the best few in a chosen order are the first of all") {
    const OddParts odd_parts{
        60, [](std::size_t i) { return factor(power(3, 20 + i % 20) * power(11, 3 * (i / 20))); }};
    const Criterion criterion({GENERATE("two", "odd", "both", "twist", "1/(x % 3)")});
    std::vector<Shape> all = best_moduli(odd_parts, {}, SIZE_MAX, 2, false, criterion);
    REQUIRE(all.size() > 20);
    CHECK(all[0].score.value() < all[20].score.value());
    all.erase(all.begin() + 4, all.end());
    CHECK(expressions(best_moduli(odd_parts, {}, 4, 2, false, criterion)) == expressions(all));
}

TEST_CASE("a workload counts the spare bits") {
    const auto product = [](const char* p) { return OperationCosts::of(parse_integer(p), 2, 64).mul; };
    CHECK(product("5*2^248-1") < product("5*2^252-1"));
    CHECK(product("5*2^252-1") < product("5*2^253-1"));
    CHECK(product("5*2^253-1") < product("5*2^256-1"));
}
