#include <csignal>
#include <nlohmann/json.hpp>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/primes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using nlohmann::json;
using test::mentions;
using test::run_isoforge;

TEST_CASE("hunt keeps only primes when asked, and moduli reads its output") {
    const test::Outcome outcome = run_isoforge({"hunt", "--smooth", "53", "--bits", "374:382", "--two-power",
                                                "384", "--count", "5", "--seed", "7", "--json"});
    CHECK(outcome.status == 0);
    const auto lines = test::lines_of(outcome.out);
    REQUIRE(lines.size() == 6);
    for (int i = 0; i < 5; ++i)
        CHECK(is_probable_prime((parse_natural(json::parse(lines[i])["m"].get<std::string>()) << 384) - 1));
    CHECK(json::parse(lines[5])["ended_by"] == "count");
    CHECK(test::lines_of(run_isoforge({"moduli", "--two-power", "384", "--json"}, outcome.out).out).size() ==
          5);
}

TEST_CASE("hunt ends with a ranked table") {
    CHECK_THAT(
        run_isoforge({"hunt", "--smooth", "53", "--bits", "374:382", "--two-power", "384", "--count", "2"})
            .out,
        mentions("proved"));
}

TEST_CASE("a hunt shows its wait, and says how it ended") {
    const bool signalled = GENERATE(false, true);
    test::Process hunt({test::program_path("isoforge"), "hunt", "--smooth", "251", "--bits", "370:384",
                        "--zero-words", "3", "--count", "5", "--seconds", signalled ? "600" : "0.2",
                        "--json"});
    if (signalled) {
        hunt.await_message("expected wait");
        hunt.send(SIGINT);
    }
    const test::Outcome outcome = hunt.wait();
    CHECK(outcome.status == (signalled ? 130 : 0));
    CHECK_THAT(outcome.err, mentions(signalled ? "partial" : "time ran out"));
    CHECK(json::parse(outcome.out)["ended_by"] == (signalled ? "signal" : "seconds"));
    CHECK(json::parse(outcome.out)["complete"] == false);
}

TEST_CASE("a hunt that runs dry in a small space points to the search") {
    const test::Outcome outcome = run_isoforge(
        {"hunt", "--primes", "3", "--bits", "1:4096", "--word", "8", "--count", "1455", "--json"});
    CHECK(json::parse(test::lines_of(outcome.out).back())["ended_by"] == "exhausted");
    CHECK_THAT(outcome.err, mentions("`isoforge search`") && !mentions("widen"));
}

TEST_CASE("a hunt that cannot succeed is refused") {
    const auto check_refused = [](std::vector<std::string> options, const std::string& cause) {
        options.insert(options.begin(), {"hunt", "--smooth", "13"});
        const test::Outcome outcome = run_isoforge(options);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, mentions(cause));
    };
    check_refused({"--bits", "370:384", "--word", "64"}, "should hold");
    check_refused({"--bits", "370:384", "--word", "64", "--unit-word"}, "--smooth");
    check_refused({"--bits", "370:384", "--word", "64", "--zero-words", "2"}, "96 zero bits");
    check_refused({"--bits", "370:384", "--unit-word", "--method", "divisors"}, "one method");
    check_refused({"--bits", "30:64"}, "at least 65 bits");
    check_refused({"--bits", "370:384", "--unit-word", "--zero-words", "1"}, "either");
    check_refused({"--bits", "370:384", "--two-power", "16384"}, "16384 bits");
}

TEST_CASE("a hunt that would take years is refused, unless it has a time limit") {
    std::vector<std::string> command{"hunt",         "--smooth",  "251",      "--bits",   "370:384",
                                     "--zero-words", "3",         "--method", "divisors", "--backend",
                                     "cpu",          "--threads", "1"};
    const test::Outcome refused = run_isoforge(command);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, mentions("years") && mentions("--smooth"));
    command.insert(command.end(), {"--seconds", "0.01"});
    CHECK(run_isoforge(command).status == 0);
}
