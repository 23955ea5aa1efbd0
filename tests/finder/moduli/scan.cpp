#include <csignal>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/primes.hpp"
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

TEST_CASE("scan lists a prime once, with its plainest values, and applies its filters") {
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

TEST_CASE("scan skips the values that are no integer, and says so") {
    const std::string form = "2*((x-1)*(x-8)*(x-15))^2/14400-1";
    const std::string range = "x=10834220761611:10834220761651";
    std::set<std::uint64_t> found;
    for (const json& prime : scan(form, {"--range", range}))
        found.insert(prime["values"]["x"].get<std::uint64_t>());
    CHECK(found == std::set<std::uint64_t>{10834220761616, 10834220761631});
    CHECK_THAT(run_isoforge({"scan", "--form", form, "--range", range}).err,
               mentions("of 41 candidates, where the form is not an integer"));
    CHECK(scan("x^2/2+x/2+1", {"--range", "x=3"}).at(0)["p"] == "2^3-1");
}

TEST_CASE("a cost past 2^63 does not overflow") {
    std::vector<std::string> command{"scan", "--form", "2*x^4-1", "--range", "x=9223372036854776393"};
    CHECK_THAT(run_isoforge(command).out, mentions(" 4.43e+20 "));
    command.emplace_back("--csv");
    CHECK_THAT(run_isoforge(command).out, mentions(",4.427") && mentions("e+20,proved,9223372036854776393"));
}

TEST_CASE("scan shows the plainest values, and short rows") {
    CHECK(scan("2^a*f-1", {"--range", "a=120:127", "--range", "f=1:128", "--bits", "127", "--top", "1"})
              .at(0)["values"] == json{{"a", 127}, {"f", 1}});
    CHECK_THAT(run_isoforge({"scan", "--form", "4*prod(primes(3,374))*l-1", "--range", "l=587"}).out,
               mentions("   1  2*primorial(373)*587-1   511"));
}

TEST_CASE("a prime has one row, however far each of its values factors it") {
    const auto primes =
        scan("592*(k*4398046511380+1)^3*((1-k)*10141204802464553721127772356331+k*(k*2^61-1))^3-1",
             {"--range", "k=0:1"});
    REQUIRE(primes.size() == 1);
    CHECK(primes[0]["proved"] == true);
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
    check_refused("e=1–100", "a range or a difference");
    check_refused("e", "NAME=LO:HI");
    check_refused("e=e:9", "depends on itself");
    check_refused("e=1:g", "unknown variable 'g'");
    check_refused("e=f+9:f", "empty at every value");
    check_refused("e=(1,9)", "a range or a list");
    check_refused("e=1:3,7", "mixes a range and a list");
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

TEST_CASE("587 is the first prime cofactor for CSIDH-512") {
    const auto primes = scan("2*primorial(373)*l-1", {"--range", "l=374:1000", "--where", "isprime(l)"});
    CHECK(primes.at(0)["values"]["l"] == 587);
    CHECK(scan("2*primorial(373)*l-1", {"--range", "l=primes(374,1000)"}) == primes);
}

TEST_CASE("csidh-1792 leaves one prime out of a primorial") {
    const auto primes =
        scan("2*primorial(1289)/l-1", {"--range", "l=100:200", "--where", "isprime(l)", "--bits", "1790"});
    CHECK(std::ranges::count(primes, json{{"l", 149}}, [](const json& prime) { return prime["values"]; }) ==
          1);
}

TEST_CASE("POKE's prime follows from bounds in bits") {
    const auto primes =
        scan("2^a*3^b*5^c*f-1", {"--range", "b=ceil(2*a/log2(3))", "a=128", "c=1:a", "f=1:99", "--where",
                                 "2^(a//3-1) < 5^c <= 2^(a//3)", "--order", "f", "--top", "1"});
    CHECK(primes.at(0)["p"] == "2^129*3^164*5^18-1");
    CHECK(primes.at(0)["values"] == json{{"a", 128}, {"b", 162}, {"c", 18}, {"f", 18}});
}

TEST_CASE("lists, dependent ranges and conditions keep what a plain loop does") {
    std::set<int> expected;
    for (const int f : {3, 5, 35, 77}) {
        for (int a = 1; a <= 12; ++a) {
            for (int b = a; b <= 20 - a; b += 2) {
                const int p = (f << a) + 2 * b + 1;
                if (std::gcd(f, b) == 1 && p % 4 == 3 && is_probable_prime(p)) expected.insert(p);
            }
        }
    }
    std::set<int> found;
    for (const json& prime :
         scan("f*2^a+2*b+1", {"--range", "b=a:n-a:2", "f={3, 5, 35, 77}", "a in [1..12]", "n=20", "--where",
                              "p % 4 == 3", "gcd(f,b)==1", "--threads", "3"}))
        found.insert(static_cast<int>(parse_integer(prime["p"].get<std::string>()).get_si()));
    CHECK(expected.size() > 10);
    CHECK(found == expected);
}

TEST_CASE("a condition or an order that cannot work says so") {
    const auto outcome = [](const char* option, const char* text) {
        return run_isoforge({"scan", "--form", "f*2^e-1", "--range", "f=1:9", "e=20:30", option, text});
    };
    for (const auto& [option, text, cause] : std::vector<std::array<const char*, 3>>{
             {"--where", "g > 1", "unknown variable 'g'; the variables are f, e, p"},
             {"--where", "f > 1 and 3^e >= 2^256", "'3^e >= 2^256' is never true"},
             {"--where", "smooth(p-1, 99) > 2^99", "never true"},
             {"--where", "f", "not a condition"},
             {"--order", "speed", "two, odd, both, twist"},
             {"--order", "7", "the same for every prime"}}) {
        const test::Outcome refusal = outcome(option, text);
        CHECK(refusal.status == 2);
        CHECK_THAT(refusal.err, mentions(cause));
    }
    CHECK_THAT(outcome("--where", "gcd(f,30)==7").err,
               mentions("'gcd(f,30)==7' is never true, in 99 candidates"));
    CHECK_THAT(outcome("--bits", "256").err, mentions("no candidate has the length"));
    CHECK(outcome("--where", "gcd(f,30)==1").err.empty());
}

TEST_CASE("scan and inspect factor p - 1") {
    const std::string form = "2^a*3^36*23^2*59^2*101^2*109^2*197^2*491^2*743^2*1913^2-1";
    const json twist =
        json::parse(run_isoforge({"inspect", "--json", "2^75" + form.substr(3)}).out)["twist_factors"];
    CHECK(twist.size() == 19);
    CHECK(twist["7"] == 4);
    CHECK(twist["1973"] == 1);
    const auto primes = scan(form, {"--range", "a=1:200", "--order", "twist"});
    REQUIRE(primes.size() > 2);
    CHECK(primes[0]["values"]["a"] == 75);
    CHECK(primes[0]["twist_factors"] == twist);
    CHECK(primes[0]["smooth_bits"] > 390);
    CHECK_THAT(run_isoforge({"scan", "--form", form, "--range", "a=75", "--smooth", "100"}).out,
               mentions(" 7^4*11*13*37*89*97\n"));
}

TEST_CASE("an order by workload prefers the cheaper exchange, and the default stays") {
    const auto first = [](const std::vector<std::string>& order) {
        std::vector<std::string> options{"--range", "q=zero64-761,sike-p751"};
        options.insert(options.end(), order.begin(), order.end());
        return scan("q", options).at(0)["bits"];
    };
    CHECK(first({}) == 761);
    CHECK(first({"--order", "odd"}) == 751);
    CHECK(first({"--order", "Both"}) == 751);
    CHECK(first({"--order=-spare"}) == 751);
    CHECK(first({"--order", "bits*reduction"}) == 761);
}
