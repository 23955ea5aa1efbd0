// `isoforge ladder` and `isoforge pairing`.
#include "tests/library/isogeny/jobs.hpp"

namespace isoforge::test {
namespace {

void check_pairings(const std::filesystem::path& path) {
    check_answers(
        {"pairing"}, jobs_in(path, [](const nlohmann::json& /*job*/) { return true; }),
        [](const nlohmann::json& job, const nlohmann::json& answer) { CHECK(answer == job.at("want")); });
}

TEST_CASE("pairing gives the known answers") {
    check_pairings(source_path("tests/library/curve/pairings.jsonl"));
}

TEST_CASE("pairing gives all the known answers", "[shared]") {
    check_pairings(shared_path("vectors/pairing.jsonl"));
}

TEST_CASE("pairing names the fault of a job") {
    const auto good = nlohmann::json::parse(
        R"({"p":431,"ext":2,"A":[295,338],"order":16,"P":[[303,20],[29,319]],"Q":[[365,252],[120,148]]})");
    Jobs jobs = nlohmann::json::parse(R"([
        {"P":[[303,20],[29,318]], "mentions":"P: the point is not on"},
        {"P":null, "mentions":"\"P\""},
        {"Q":5, "mentions":"Q: a point is [x, y]"},
        {"Q":null, "mentions":"neither"},
        {"A":2, "mentions":"A: "},
        {"order":8, "mentions":"P: its order does not divide"},
        {"order":0, "mentions":"not positive"},
        {"order":"2^4000", "mentions":"past the limit"},
        {"order":"16*7", "S":"inf", "mentions":"divides p - 1"},
        {"Q":"inf", "R":"inf", "mentions":"not a basis"}])");
    for (nlohmann::json& job : jobs) job.insert(good.begin(), good.end());
    check_refusals({"pairing"}, jobs);
}

// The multiples come from repeated additions of full points.
TEST_CASE("ladder multiplies on any model") {
    const Jobs jobs = nlohmann::json::parse(R"([
        {"p":419, "A":295, "c":1, "x":416, "k":5, "want":"0xd6"},
        {"p":419, "A":295, "c":1, "x":416, "k":-5, "want":"0xd6"},
        {"p":419, "A":295, "c":1, "x":416, "k":0, "want":"inf"},
        {"p":419, "A":295, "c":1, "x":240, "k":3, "want":"inf"},
        {"p":419, "A":6, "c":1, "x":7, "k":1000, "want":"0x24"},
        {"p":419, "A":5, "c":4, "x":9, "k":11, "want":"0x11f"},
        {"p":419, "A":5, "c":2, "x":9, "k":11, "want":"0xba"}])");
    check_answers({"ladder"}, jobs, [](const nlohmann::json& job, const nlohmann::json& answer) {
        CHECK(answer.at("result") == job.at("want"));
    });
    check_refusals({"ladder"}, nlohmann::json::parse(R"([
        {"p":419, "A":2, "x":1, "k":1, "mentions":"singular"},
        {"p":419, "A":0, "x":419, "k":1, "mentions":"x: "},
        {"p":419, "A":0, "x":1, "k":"2^40000", "mentions":"k: "}])"));
}

}  // namespace
}  // namespace isoforge::test
