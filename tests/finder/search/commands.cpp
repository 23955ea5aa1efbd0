#include <csignal>
#include <nlohmann/json.hpp>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/finder/search/oracle.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using nlohmann::json;
using test::mentions;
using test::run_isoforge;

namespace {

void check_refused(std::vector<std::string> arguments, const std::string& cause) {
    CAPTURE(arguments);
    arguments.insert(arguments.begin(), GENERATE(as<std::string>{}, "search", "count"));
    const test::Outcome outcome = run_isoforge(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, mentions(cause));
}

}  // namespace

TEST_CASE("a search with no space finds the paper's 765-bit prime") {
    const test::Outcome outcome = run_isoforge({"search"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, mentions(std::string(find_preset("zero-word-765")->expression)));

#ifndef __SANITIZE_ADDRESS__  // which holds on to freed memory
    if (outcome.err.find("CPU") != std::string::npos) CHECK(outcome.peak_kilobytes < 256 * 1024);
#endif
}

TEST_CASE("--json gives a line for each hit, and then a summary") {
    const auto lines =
        test::lines_of(run_isoforge({"search", "--smooth", "13", "--bits", "353:479", "--json"}).out);
    REQUIRE(lines.size() == 4);
    const json hit = json::parse(lines[1]);
    CHECK(hit["factors"] == json{{"3", 122}, {"5", 17}, {"11", 43}, {"13", 15}});
    const Integer m = parse_natural("3^122*5^17*11^43*13^15");
    CHECK(hit["m"] == to_hex(m));
    CHECK(hit["bits"] == bit_length(m));
    REQUIRE(hit["zero_words"].size() == 1);
    CHECK((m >> (32 * hit["zero_words"][0].get<unsigned>())) % (Integer(1) << 32) == 0);

    const json summary = json::parse(lines[3]);
    CHECK_FALSE(summary.contains("m"));
    CHECK(summary["candidates"] == 1'331'701'506);
    CHECK(summary["hits"] == 3);
    CHECK(summary["complete"] == true);
}

TEST_CASE("a list of primes may be typed in several ways") {
    const auto hits_of = [](const std::string& primes) {
        return run_isoforge({"search", "--primes", primes, "--bits", "1:64", "--word", "8", "--csv"}).out;
    };
    CHECK(test::lines_of(hits_of("3,5")).size() == 8);
    for (const char* primes : {"5, 3", "[3, 5]", "3;5;", "3 5 5"}) CHECK(hits_of(primes) == hits_of("3,5"));
}

TEST_CASE("count is exact for a space in reach, and estimates a vast one") {
    const json small =
        json::parse(run_isoforge({"count", "--smooth", "19", "--bits", "353:479", "--json"}).out);
    CHECK(small["candidates"] == 514'709'724'726);
    CHECK(small["exact"] == true);
    CHECK(small["expected_seconds"] > 0);
    const json vast =
        json::parse(run_isoforge({"count", "--smooth", "127", "--bits", "370:382", "--json"}).out);
    CHECK(vast["exact"] == false);
    CHECK(vast["candidates"] > 1e25);
}

TEST_CASE("a bad space is refused, with the value") {
    check_refused({"--primes", "3,4", "--bits", "1:64"}, "4 is even");
    check_refused({"--primes", "3,15", "--bits", "1:64"}, "15 is not prime");
    check_refused({"--primes", "1", "--bits", "1:64"}, "1 is not prime");
    check_refused({"--primes", "3,2^32+15", "--bits", "1:64"}, "'2^32+15' is out of range");
    check_refused({"--smooth", "2", "--bits", "1:64"}, "bound 2");
    check_refused({"--smooth", "10^9", "--bits", "1:64"}, "bound 1000000000");
    check_refused({"--smooth", "7", "--bits", "64:32"}, "64:32 is reversed");
    check_refused({"--smooth", "7", "--bits", "64:"}, "'64:' is empty");
    check_refused({"--smooth", "7", "--bits", "382-374"}, "write LO:HI");
    check_refused({"--smooth", "7", "--bits", "1:4097"}, "'4097' is out of range");
    check_refused({"--smooth", "7", "--bits", "1:64", "--word", "12"}, "'12' is not one of");
    check_refused({"--smooth", "7", "--bits", "1:64", "--multiple-of", "3*11^2"}, "11^2");
    check_refused({"--smooth", "7", "--bits", "1:64", "--multiple-of", "3^41"}, "has 65 bits");
    check_refused({"--smooth", "7", "--bits", "1:64", "--multiple-of", "0"}, "0 is not positive");
    check_refused({"--smooth", "7", "--bits", "1:64", "--multiple-of", "9^9^9^9"}, "too large");
    check_refused({"--smooth", "7"}, "--bits");
    check_refused({"--smooth", "7", "--primes", "3", "--bits", "1:64"}, "either");
}

TEST_CASE("--backend cuda never falls back to the CPU") {
    const test::Outcome outcome =
        test::Process(
            {"env", "CUDA_VISIBLE_DEVICES=", test::program_path("isoforge"), "search", "--backend", "cuda"})
            .wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, mentions("needs a GPU"));
}

TEST_CASE("a long search warns, and a signal prints what it has as partial") {
    const int signal = GENERATE(SIGINT, SIGTERM);
    test::Process search(
        {test::program_path("isoforge"), "search", "--smooth", "97", "--bits", "353:479", "--json"});
    search.await_message("over an hour");
    search.send(signal);
    const test::Outcome outcome = search.wait();
    CHECK(outcome.status == 128 + signal);
    CHECK_THAT(outcome.err, mentions("partial"));
    const auto lines = test::lines_of(outcome.out);
    const json summary = json::parse(lines.at(lines.size() - 1));
    CHECK(summary["complete"] == false);
    CHECK(summary["hits"] == lines.size() - 1);
}

TEST_CASE("a full disk does not pass for success") {
    const test::Outcome outcome =
        test::Process({"sh", "-c", "\"$0\" info >/dev/full", test::program_path("isoforge")}).wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, mentions("No space left"));
}

TEST_CASE("info lists the back ends and the presets") {
    const json info = json::parse(run_isoforge({"info", "--json"}).out);
    CHECK(info["backends"][0] == "cpu");
    CHECK(info["presets"].size() == presets().size());
    CHECK_THAT(run_isoforge({"info"}).out, mentions("2^372*3^239-1"));
    CHECK(run_isoforge({"--version"}).out == "isoforge " + info["version"].get<std::string>() + "\n");
}
