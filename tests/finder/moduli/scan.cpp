#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using nlohmann::json;
using test::mentions;
using test::run_isoforge;

namespace {

std::vector<json> scan(const std::string& form, std::vector<std::string> options) {
    options.insert(options.begin(), {"scan", "--json", "--form", form});
    const test::Outcome outcome = run_isoforge(options);
    CAPTURE(outcome.err);
    CHECK(outcome.status == 0);
    std::vector<json> primes;
    for (const std::string& line : test::lines_of(outcome.out)) primes.push_back(json::parse(line));
    return primes;
}

}  // namespace

TEST_CASE("18 is the least cofactor of POKE's prime") {
    const auto primes = scan("2^128*3^162*5^18*f-1", {"--range", "f=1:18"});
    REQUIRE(primes.size() == 1);
    CHECK(primes[0]["values"]["f"] == 18);
    CHECK(primes[0]["p"] == "2^129*3^164*5^18-1");
    CHECK(primes[0]["proved"] == true);
}

TEST_CASE("scan finds exactly the primes f*2^e - 1 near SQIsign's") {
    std::set<std::pair<int, int>> found;
    for (const json& prime :
         scan("f*2^e-1", {"--range", "f=1:31:2", "--range", "e=240:255", "--threads", "3"})) {
        found.emplace(prime["values"]["f"], prime["values"]["e"]);
    }
    CHECK(found == std::set<std::pair<int, int>>{{23, 244}, {11, 246}, {5, 248}, {17, 252}, {27, 253}});
}

TEST_CASE("scan lists a prime once, with its least values, and applies its filters") {
    const std::vector<std::string> ranges{"--range", "f=1:31", "e=240:255"};
    const auto with = [&](std::vector<std::string> options) {
        options.insert(options.end(), ranges.begin(), ranges.end());
        return scan("f*2^e-1", options);
    };
    const auto one_length = with({"--bits", "251"});
    REQUIRE(one_length.size() == 1);
    CHECK(one_length[0]["values"] == json{{"f", 5}, {"e", 248}});
    CHECK(with({"--bits", "1:256", "--spare-bits", "6"}).size() == 2);
    CHECK(with({"--top", "2"}).size() == 2);
}

TEST_CASE("a form may use primorials, large primes and any offset") {
    CHECK(scan("2*primorial(373)*l-1", {"--range", "l=587"}).at(0)["proved"] == true);
    CHECK(scan("f*1000003^9-1", {"--range", "f=2:400:2"}).at(0)["proved"] == true);
    const auto primes = scan("2^255+c", {"--range", "c=-19:-1"});
    REQUIRE(primes.size() == 1);
    CHECK(primes[0]["proved"] == false);
}

TEST_CASE("scan names what is wrong with its ranges") {
    const auto check_refused = [](const std::string& range, const std::string& cause) {
        const test::Outcome outcome =
            run_isoforge({"scan", "--form", "f*2^e-1", "--range", "f=1:9", "--range", range});
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, mentions(cause));
    };
    CHECK_THAT(run_isoforge({"scan", "--form", "f*2^e-1", "--range", "f=1:9"}).err,
               mentions("e has no range"));
    check_refused("g=1:9", "no variable 'g'");
    check_refused("f=2:3", "two ranges");
    check_refused("e=9:1", "reversed");
    check_refused("e=1:9:0", "step");
    check_refused("e", "NAME=LO:HI");
    check_refused("e=1:10^20", "narrow");
    check_refused("e=20000:20001", "at most 16384");
}

TEST_CASE("a large scan says how long it will take, and a signal ends it as partial") {
    test::Process large(
        {test::program_path("isoforge"), "scan", "--form", "f*2^500-1", "--range", "f=1:10^12"});
    large.await_message("will take about");
    large.send(SIGINT);
    const test::Outcome outcome = large.wait();
    CHECK(outcome.status == 130);
    CHECK_THAT(outcome.err, mentions("partial"));
}
