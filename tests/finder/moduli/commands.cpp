#include <fmt/core.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using nlohmann::json;
using test::mentions;
using test::run_isoforge;

namespace {

const std::string first_m = "3^154*5^5*7^22*11^6*17^3*29^3*37^2*43";
const std::string second_m = "3^192*5^17*7^9*11^4*13^10*17^5*19*31^2*43*47^3";

std::vector<std::string> primes_from(const std::string& input,
                                     std::vector<std::string> options = {"--aligned", "--spare-bits", "2"}) {
    options.insert(options.begin(), {"moduli", "--json"});
    const test::Outcome outcome = run_isoforge(options, input);
    CAPTURE(input, outcome.err);
    CHECK(outcome.status == 0);
    std::vector<std::string> primes;
    for (const std::string& line : test::lines_of(outcome.out)) primes.push_back(json::parse(line)["p"]);
    return primes;
}

void check_refused(const std::string& input, const std::string& cause) {
    const test::Outcome outcome = run_isoforge({"moduli"}, input);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions(cause));
}

}  // namespace

TEST_CASE("moduli finds the paper's two primes, however the list was saved") {
    const std::string layout = GENERATE(
        as<std::string>{}, "{0}\n{1}\n", "\xef\xbb\xbf{1}\r\n\r\n{0}", "{0}\r{1}\r",
        "Good values\n\n{2}\n{3}\n", "# twice\n{0}\n{0}\n{1}\n", ",{0},\n,,\n,\"{1}\",\n",
        "Run of Tuesday;;\n;;\nBits;M;Note\n381;{0};\"a;b\"\n477; {3} ;\n", "m\tword\n{2}\t32\n{1}\t32.0\n",
        "2026 results, final\r\nsep=;\r\n#;cost;m;note\r\n#1;1,5;{0};a, b|c\r\n#2;2,5;'{2};M\r\n;;{3};5\" "
        "disk\r\n",
        "\"note\",\"M\"\n\"two\n\"\"lines\"\",15\",{0}\n\xef\xbb\xbfm,bits\n{1},477",
        "\u00dcbersicht\n{0}\n\xef\xbb\xbf{1}\n", "Hits, for 32-bit words\nm = {0}\nm = {1}\n",
        "[{{\"m\": {3}}},\n {{\"m\":\n \"{2}\"}}]");
    const std::string input = fmt::format(fmt::runtime(layout), first_m, second_m,
                                          to_hex(parse_natural(first_m)), parse_natural(second_m).get_str());
    CHECK(primes_from(input) ==
          std::vector<std::string>{"2^384*" + first_m + "-1", "2^480*" + second_m + "-1"});
}

TEST_CASE("moduli takes an order") {
    const std::string input = first_m + "\n" + second_m + "\n";
    auto primes = primes_from(input);
    CHECK(primes_from(input, {"--aligned", "--order", "both"}) == primes);
    std::ranges::reverse(primes);
    CHECK(primes_from(input, {"--aligned", "--order", "0-bits"}) == primes);
    CHECK_THAT(run_isoforge({"moduli", "--order", "odd"}, input).out,
               mentions("64-bit words for the odd isogeny"));
}

TEST_CASE("moduli reads both outputs of a search, with their word size") {
    const auto output = [](const char* format) {
        return run_isoforge({"search", "--primes", "3,5,4294967291,4294967279", "--bits", "200:256", "--word",
                             "8", format})
            .out;
    };
    const auto primes = primes_from(output("--json"), {"--top", "7"});
    CHECK(primes.size() == 7);
    CHECK(primes == primes_from(output("--json"), {"--top", "7", "--word", "8"}));
    CHECK(primes != primes_from(output("--json"), {"--top", "7", "--word", "32"}));
    CHECK(primes_from(output("--json"), {}) == primes_from(output("--csv"), {}));
}

TEST_CASE("moduli reads the tables that a search and a hunt print for people") {
    const std::vector<std::string> command = GENERATE(
        std::vector<std::string>{"search", "--smooth", "5", "--bits", "1:64", "--word", "8"},
        std::vector<std::string>{"search", "--primes", "3,4294967291,4294967279", "--bits", "253:256",
                                 "--word", "8"},
        std::vector<std::string>{"hunt", "--smooth", "53", "--bits", "374:382", "--word", "16",
                                 "--zero-words", "2", "--two-power", "384", "--count", "2", "--seed", "1"});
    const auto ranked = [&](std::vector<std::string> words) {
        words.insert(words.begin(), command.begin(), command.end());
        return run_isoforge({"moduli", "--json"}, run_isoforge(words).out).out;
    };
    CHECK_FALSE(ranked({}).empty());
    CHECK(ranked({}) == ranked({"--json"}));
}

TEST_CASE("moduli takes a first value in any spelling, and names a row that it skips") {
    const auto both = primes_from("3^5\n3^7\n", {});
    REQUIRE(both != primes_from("3^7\n", {}));
    for (const std::string first : {"m=3^5", "m_1 = 243", "pow(3,5)", "\u00a0243", "int(243)",
                                    "3^5 # good, cheap", R"(\(3^{2}\,3^{3}\))"})
        CHECK(primes_from(first + "\n3^7\n", {}) == both);
    const std::string titled = "Good values\nbits = 381\n3^5\n#N/A\n3^7\n";
    CHECK(primes_from(titled, {}) == both);
    CHECK(run_isoforge({"moduli"}, titled).err ==
          "isoforge: line 1: skipped 'Good values'\nisoforge: line 2: skipped 'bits = 381'\nisoforge: line "
          "4: skipped '#N/A'\n");
}

TEST_CASE("moduli refuses a file that was cut short") {
    const std::string row = "0x88b,3^7,12,,8";
    const std::string header = "m,factors,bits,zero_words,word\n";
    for (std::size_t length = 1; length < row.size(); ++length)
        check_refused(header + row.substr(0, length), "cut short");
    check_refused(header + "0x101\n", "cut short");
    for (const std::string cut : {"m\n0x88b", "m\n0x101\n0x88", "m,factors\n0x88b,3"})
        check_refused(cut, "cut short");
    check_refused("m,note\n15", "cut short");
    check_refused("Hits, for 32-bit words\nm = 3^15", "cut short");
    check_refused(R"({"m":"0x101)", "line 1");
    for (const std::string& whole : {header + row, std::string("m,note\n15\n21,")})
        CHECK_FALSE(primes_from(whole, {}).empty());
}

TEST_CASE("moduli warns of a last value without a line end") {
    for (const std::string open : {"3^5\n3^7", "bits,m\n12,3^7"}) {
        const test::Outcome outcome = run_isoforge({"moduli"}, open);
        CHECK_THAT(outcome.out, mentions("3^7"));
        CHECK_THAT(outcome.err, mentions("line 2 has no line end"));
        CHECK(run_isoforge({"moduli"}, open + "\n").err.empty());
    }
    CHECK(run_isoforge({"moduli"}, "3^7").err.empty());
}

TEST_CASE("moduli does not multiply values that only a space separates") {
    for (const std::string several : {"3^5 3^7", "3^5 9", "243  729", "0xf3 0x88b", "3^{5} 3^{7}",
                                      "(3^5) (3^7)", "3^5\u00a03^7", "15\n3 * 5 7", "m\n3^5 3^7"})
        check_refused(several + "\n", "several values or their product");
    for (const std::string one : {"3^2 * 3^3", "3 ^ 5", "(3^2 3^3)", "m1 = 241 + 2", "3^5 # 1 of 2"})
        CHECK(primes_from(one + "\n", {}) == primes_from("243\n", {}));
}

TEST_CASE("moduli warns of a partial file") {
    const std::string hit = R"({"m":"0xf3","zero_words":[]})"
                            "\n";
    const auto warning = [](const std::string& input) {
        const test::Outcome outcome = run_isoforge({"moduli"}, input);
        CHECK_THAT(outcome.out, mentions("3^5"));
        return outcome.err;
    };
    CHECK(warning(hit + R"({"format":1,"hits":1,"complete":true})").empty());
    CHECK_THAT(warning(hit + R"({"format":1,"hits":1,"complete":false})"), mentions("partial: line 2"));
    CHECK_THAT(warning(hit), mentions("lists 1 hits, and its summaries count 0"));
    CHECK_THAT(warning(hit + R"({"format":1,"hits":2})"), mentions("count 2"));
    CHECK_THAT(warning(hit + R"({"format":1,"hits":1,"shard":[2,3]})"), mentions("1 of 3 shards"));
    CHECK_THAT(warning("m,complete\n243,FALSE\n"), mentions("partial: line 2"));
    CHECK_THAT(warning("Hits, for 8-bit words\nm = 3^5\nThis result is partial: 3% was searched.\n"),
               mentions("partial: line 3"));
}

TEST_CASE("a signal ends a long ranking as partial") {
    test::Process long_one({test::program_path("isoforge"), "moduli", "--two-power", "8000:16000"},
                           "Title\n3^5\n");
    long_one.await_message("skipped");
    long_one.send(SIGTERM);
    const test::Outcome outcome = long_one.wait();
    CHECK(outcome.status == 143);
    CHECK_THAT(outcome.err, mentions("partial"));
}

TEST_CASE("options take every spelling of a number") {
    const auto space = [](std::vector<std::string> options) {
        options.insert(options.begin(),
                       {"count", "--estimate", "--json", "--backend", "cpu", "--threads", "1e0"});
        return json::parse(run_isoforge(options).out)["space"];
    };
    CHECK(space({"--primes", "[3, 2^2 + 1, 7]", "--bits", "[1e2..2^7]", "--word", "0x10", "--multiple-of",
                 "3^2 5"}) ==
          space({"--smooth", "7", "--bits", "100:128", "--word", "16", "--multiple-of", "45"}));
    CHECK_THAT(run_isoforge({"count", "--smooth", "19", "--bits", "479–353"}).err,
               mentions("a range or a difference"));
}

TEST_CASE("moduli refuses oversized input") {
    check_refused(std::string(1'000'000, '7'), "longer than 100000");
    check_refused("m\n\"" + std::string(1'000'000, '\n'), "line 2: the row is longer");
    check_refused("9^9^9^9\n", "too large");
    const test::ScratchDirectory scratch;
    test::write_file(scratch / "sparse", "15\n");
    std::filesystem::resize_file(scratch / "sparse", 5ULL << 30);
    CHECK_THAT(run_isoforge({"moduli", scratch / "sparse"}).err, mentions("over 4 GiB"));
    CHECK_THAT(test::Process({"sh", "-c", R"(yes | "$0" moduli)", test::program_path("isoforge")}).wait().err,
               mentions("found no value"));
}

TEST_CASE("a hit file of format 1 still opens") {
    CHECK(primes_from("", {test::source_path("tests/finder/moduli/hits-format-1.jsonl"), "--two-power",
                           "384"}) == std::vector<std::string>{"2^384*" + first_m + "-1"});
}

TEST_CASE("moduli names the line that it cannot use") {
    check_refused("15\n\n16\n", "line 3: m = '16' is not odd");
    check_refused("15\nfifteen\n", "line 2");
    check_refused("abcdef\n", "hex needs 0x");
    check_refused("15,21\n", "no header");
    check_refused("m,bits\n1,234,567,20\n", "more cells");
    check_refused("m\n1.23E+114\n", "line 2: '1.23E+114' has been rounded");
    check_refused("1,23E+114\n15\n", "line 1");
    check_refused("2026-05-02\n15\n", "could be a date");
    check_refused("2025\nm\n15\n", "numbers above this header");
    check_refused("m;M\n15;21\n", "two columns");
    check_refused("m,note\n15,\"cut", "line 2: a quote is not closed");
    check_refused("\n{\"m\":\"15\"}\n{\"n\":1}\n", "line 3");
    check_refused("{\"format\":2}\n", "newer isoforge");
    check_refused("{\"m\":15,\"word\":8}\n{\"m\":15,\"word\":16}\n", "--word");
    check_refused("3^20000\n", "at most 16384");
    check_refused(std::string("\xff\xfe"
                              "1\0"
                              "5\0",
                              6),
                  "UTF-8");
    check_refused("nothing here\n", "found no value");
    check_refused("", "found no value");
    check_refused(run_isoforge({"search", "--smooth", "7", "--bits", "1:64", "--word", "8"}).out,
                  "leaves hits out");
    CHECK_THAT(run_isoforge({"moduli", "absent.jsonl"}).err, mentions("cannot open 'absent.jsonl'"));
}

TEST_CASE("inspect describes a prime") {
    const json found = json::parse(run_isoforge({"inspect", "zero-word-765", "--json"}).out);
    CHECK(found["prime"] == true);
    CHECK(found["x"] == 384);
    CHECK(found["zero_words"] == json{2});
    CHECK(found["reduction_products"] == 264);
    CHECK(found["general_reduction_products"] == 600);
    CHECK_THAT(run_isoforge({"inspect", "2^361·3^236 − 1"}).out, mentions("Fp 4x3, g = 2^91*3^59, e = 8"));
}

TEST_CASE("inspect takes any odd number, and nothing else") {
    CHECK(json::parse(run_isoforge({"inspect", "2^391*3^119*5^81-1", "--json"}).out)["prime"] == false);
    const json unfactored = json::parse(run_isoforge({"inspect", "2^255-19", "--json"}).out);
    CHECK(parse_natural(unfactored["p"].get<std::string>()) == parse_natural("2^255-19"));
    CHECK(unfactored["isogeny_cost"].is_null());
    for (const char* text : {"2^64", "1", "2^16384+1", "p752"})
        CHECK(run_isoforge({"inspect", text}).status == 2);
}
