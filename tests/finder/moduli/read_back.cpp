// Whatever we print, we read back with the same meaning.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "host/finder/moduli/inspection.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using nlohmann::json;

namespace {

using Arguments = std::vector<std::string>;

std::string printed_by(Arguments command, const std::string& format, const std::string& input = "") {
    if (!format.empty()) command.push_back(format);
    const test::Outcome outcome = test::run_isoforge(command, input);
    CAPTURE(command, input, outcome.err);
    REQUIRE(outcome.status == 0);
    if (command.front() == "moduli") CHECK(outcome.err.empty());  // no row was skipped
    return outcome.out;
}

// Each format shows the same primes, and the text of a proved one is enough to prove it again.
std::size_t check_primes(const Arguments& command, const std::string& input = "") {
    const auto objects = test::lines_of(printed_by(command, "--json", input));
    const auto table = test::lines_of(printed_by(command, "", input));
    const auto csv = test::lines_of(printed_by(command, "--csv", input));
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const json object = json::parse(objects[i]);
        const Integer p = (parse_integer(object["m"].get<std::string>()) << object["x"].get<unsigned>()) - 1;
        std::string rank;
        std::string in_table;
        std::string in_csv;
        std::istringstream(table.at(i + 2)) >> rank >> in_table;
        std::istringstream row(csv.at(i + 1));
        std::getline(std::getline(row, rank, ','), in_csv, ',');
        for (const std::string& text : {object["p"].get<std::string>(), in_table, in_csv}) {
            CAPTURE(text);
            const auto [shape, certificate] = moduli::inspect(text, 32);
            CHECK(shape.p() == p);
            if (object["proved"] == true) CHECK_FALSE(moduli::find_flaw(certificate.value()));
        }
    }
    return objects.size();
}

}  // namespace

TEST_CASE("hits read back alike from a table, CSV and JSON") {
    std::mt19937_64 random(5);
    std::size_t primes = 0;
    for (int round = 0; round < 4; ++round) {
        Integer large = random() >> 33;
        mpz_nextprime(large.get_mpz_t(), large.get_mpz_t());
        const unsigned bits = 120 + random() % 100;
        const Arguments search{"search",
                               "--primes",
                               fmt::format("3,4294967291,{}", large.get_str()),
                               "--bits",
                               fmt::format("{}:{}", bits, bits + 4),
                               "--word",
                               "8",
                               "--backend",
                               "cpu",
                               "--threads",
                               "1"};
        const Arguments rank{"moduli", "--two-power", "100:200", "--top", "5", "--threads", "1"};
        const std::string hits = printed_by(search, "--json");
        for (const char* format : {"", "--csv"})
            CHECK(printed_by(rank, "--json", printed_by(search, format)) == printed_by(rank, "--json", hits));
        primes += check_primes(rank, hits);
    }
    CHECK(primes >= 10);
}

TEST_CASE("a ranking reads back alike from a table, CSV and JSON, with its word size") {
    Arguments command = GENERATE(Arguments{"moduli"}, Arguments{"scan", "--form", "2^e*m*4294967291^2-1",
                                                                "--range", "m=1:41:2", "--range", "e=60:70"});
    const std::string word = GENERATE("8", "32", "64");
    command.insert(command.end(), {"--word", word, "--top", "5", "--threads", "1"});
    const auto ranked_again = [&](const char* format) {
        const std::string hits =
            command.front() == "moduli" ? "3^40*5\n3^7*4294967291^2\n7^30\n3^41\n5^29*7\n" : "";
        return printed_by({"moduli", "--threads", "1"}, "--json", printed_by(command, format, hits));
    };
    const std::string expected = ranked_again("--json");
    CHECK_THAT(expected, test::mentions("\"word\":" + word));
    CHECK(ranked_again("--csv") == expected);
    CHECK(ranked_again("") == expected);
}

TEST_CASE("the primes of a scan read back, with their proofs") {
    const std::string form =
        GENERATE("2*x^4-1", "2*x^3*(x+2)^2-1", "2*x^3*(x+2)^2+1", "x*2^192+1", "x*primorial(211)/7-1");
    CAPTURE(form);
    std::mt19937_64 random(form.size());
    const std::uint64_t first = random() >> 20;
    CHECK(check_primes({"scan", "--form", form, "--range", fmt::format("x={}:{}", first, first + 1500),
                        "--top", "6", "--threads", "1"}) == 6);
}

TEST_CASE("a preset reads back from its name, its expression and its shape") {
    for (const Preset& preset : presets()) {
        CAPTURE(preset.name);
        const Integer p = parse_prime(preset.expression);
        const auto shape = moduli::Shape::of(p, 32);
        for (const std::string& text :
             {std::string(preset.name), shape.expression(), shape.short_expression(), to_hex(p)})
            CHECK(parse_integer(text) == p);
    }
}
