#include "host/toolkit/number/compound.hpp"

#include <fmt/format.h>

#include "host/toolkit/number/expression.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using test::mentions;

TEST_CASE("an element of Fp2 is read as Sage prints it") {
    for (const char* text :
         {"37006*i + 60295", "60295+37006i", "0xeb87 + 37006·I", "2(18503i + 30147) + 1"}) {
        const Gaussian element = parse_gaussian(text).value();
        CHECK(element.real == 60295);
        CHECK(element.imaginary == 37006);
    }
    CHECK(parse_gaussian("-i")->imaginary == -1);
    CHECK_FALSE(parse_gaussian("2^5+1"));
    CHECK_THROWS_WITH(parse_gaussian("3*z2 + 1"), mentions("i^2 = -1"));
    for (const char* text : {"i*i", "2^i", "1/i", "i//2"})
        CHECK_THROWS_WITH(parse_gaussian(text), mentions("not of the form"));
}

TEST_CASE("a list is split at its own commas only") {
    using Entries = std::vector<std::string>;
    for (const char* text : {"1,pow(2,3)", "[1, pow(2,3)]", "(1, pow(2,3),)", R"(["1", 'pow(2,3)'])"})
        CHECK(split_list(text) == Entries{"1", "pow(2,3)"});
    CHECK(split_list("[[1,2]]") == Entries{"[1,2]"});
    CHECK(split_list("[ ]") == Entries{});
    for (const char* text : {"pow(2,127)-1", "prod([3,5])", R"(2^3\,5)", "419 # a, b", "419,", "[2]^[3]"})
        CHECK_FALSE(split_list(text));
    for (const char* text :
         {"3,5,7", "[3, 5, 7]", "{3;5;7}", "3 5  7", "2^2-1 5 2^3 - 1", "(3, pow(2,2) + 1, 7)"}) {
        std::vector<Integer> numbers;
        for (const std::string& entry : split_numbers(text)) numbers.push_back(parse_integer(entry));
        CHECK(numbers == std::vector<Integer>{3, 5, 7});
    }
}

TEST_CASE("a range keeps the ends that its language gives it") {
    const auto read = [](const char* text) {
        const auto [first, last, step] = parse_progression(text);
        return fmt::format("{}:{}:{}", first.get_str(), last.get_str(), step.get_str());
    };
    for (const char* text : {"353:479", "353 : 480-1", "353..479", "[353..479]", "range(353, 480)"})
        CHECK(read(text) == "353:479:1");
    for (const char* text : {"-1:9:2", "[-1..9 by 2]", "range(-1,10,2)"}) CHECK(read(text) == "-1:9:2");
    CHECK(read("range(5)") == "0:4:1");
    CHECK(read("2^9-1") == "511:511:1");
    CHECK(read("-19") == "-19:-19:1");
    CHECK(read("(479-353)") == "126:126:1");
    for (const char* text : {"479-353", "479–353", "479 − 353", "479—353"})
        CHECK_THROWS_WITH(read(text), mentions("a range or a difference; write LO:HI, as 353:479, or 126"));
    CHECK_THROWS_WITH(read("353–479"), mentions("as 353:479") && !mentions("-126"));
    CHECK_THROWS_WITH(read("2^8-2^9"), mentions("a range or a difference"));
    CHECK_THROWS_WITH(read("[353,479]"), mentions("a range or a list"));
    CHECK_THROWS_WITH(read("353:"), mentions("empty at one end"));
}
