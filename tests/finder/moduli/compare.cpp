#include <nlohmann/json.hpp>

#include "host/finder/compare/figures.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using compare::Task;
using nlohmann::json;
using test::mentions;
using test::run_isoforge;

TEST_CASE("the verdict names who is faster for what, and what is within the noise") {
    std::vector<compare::Contender> contenders{
        {'A',
         "419",
         419,
         {{Task::fp_mul, {100, 0.02}}, {Task::fp2_mul, {300, 0.02}}, {Task::odd, {17, 0.01}}}},
        {'B',
         "431",
         431,
         {{Task::fp_mul, {103, 0.02}}, {Task::fp2_mul, {330, 0.02}}, {Task::odd, {10, 0.01}}}}};
    CHECK(compare::verdict(contenders) ==
          "A, 419, is faster for Fp2 products (1.10 times); B, 431, is faster for the odd isogeny (1.70 "
          "times); "
          "the difference is within the noise for Fp products.");
    contenders.push_back({'C', "1<<9", 439, {{Task::fp_mul, {50, 0.02}}, {Task::fp2_mul, {301, 0.02}}}});
    CHECK_THAT(compare::verdict(contenders),
               mentions("C, 1<<9, is the fastest for Fp products (2.00 times)") &&
                   mentions("within the noise for Fp2 products (A, C)"));
    CHECK_THAT(compare::chart(contenders, ""),
               mentions("1&lt;&lt;9") && !mentions("2-power") && !mentions("nan"));
}

TEST_CASE("compare gives a line a prime, with what its torsion allows") {
    const test::ScratchDirectory scratch;
    const test::Outcome outcome = run_isoforge(
        {"compare", "2^13*3^7-1", "2^127-1", "--seconds", "0.02", "--json", "--svg", scratch / "primes.svg"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, mentions("the lengths differ: A has 25 bits and B has 127"));
    const auto lines = test::lines_of(outcome.out);
    REQUIRE(lines.size() == 2);
    const json first = json::parse(lines[0]);
    const json second = json::parse(lines[1]);
    CHECK(first["p"] == "2^13*3^7-1");
    for (const char* key :
         {"fp_mul_ns", "fp2_mul_ns", "fp2_sqr_ns", "batch_mul_per_second", "odd_isogeny_ns"})
        CHECK(first[key].get<double>() > 0);
    CHECK(second["odd_isogeny_ns"].is_null());
    CHECK(second["degree_bits"]["two_power_isogeny"] == 127);
    CHECK(first["armv7_instructions"] < second["armv7_instructions"]);
    CHECK(first["cuda_instructions"] < second["cuda_instructions"]);
    CHECK_THAT(test::read_file(scratch / "primes.svg"), mentions("Fp2 product") && mentions("</svg>"));
}

TEST_CASE("compare takes a prime without an Fp2, and refuses what is no prime") {
    const test::Outcome outcome = run_isoforge({"compare", "419", "421", "--seconds", "0.01"});
    CHECK(outcome.err.empty());
    CHECK_THAT(outcome.out, mentions("isogenies over Fp."));
    for (const auto& [arguments, cause] : std::vector<std::pair<std::vector<std::string>, const char*>>{
             {{"compare", "419", "2^67-1"}, "'2^67-1' is composite"},
             {{"compare", "419"}, "give 2 to 26 primes"},
             {{"compare", "419", "2"}, "'2' is below 3"},
             {{"compare", "419", "421", "--ext", "2"}, "'421' is not 3 mod 4"}}) {
        const test::Outcome refusal = run_isoforge(arguments);
        CHECK(refusal.status == 2);
        CHECK_THAT(refusal.err, mentions(cause));
    }
}
