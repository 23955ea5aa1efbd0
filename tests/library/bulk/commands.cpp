// --bulk on the commands, and the benchmark's suite. Cases tagged [simulated] run on two simulated GPUs.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

using namespace isoforge::test;
using nlohmann::json;

namespace {

using Words = std::vector<std::string>;

// Checks that --bulk changes no answer, message or status, and returns how many jobs ran in bulk.
std::size_t jobs_in_bulk(Words command, const std::string& jobs, const std::string& backend = "cpu") {
    command.insert(command.end(), {"--threads", "2"});
    const Outcome alone = run_isoforge(command, jobs);
    command.insert(command.end(), {"--bulk", "--backend", backend});
    const Outcome bulk = run_isoforge(command, jobs);
    INFO(bulk.err);
    CHECK(bulk.status == alone.status);
    CHECK(lines_of(bulk.out) == lines_of(alone.out));

    Words messages = lines_of(bulk.err);
    REQUIRE_FALSE(messages.empty());
    const std::size_t in_bulk = std::stoul(messages.back().substr(messages.back().find(' ')));
    CHECK(messages.back() ==
          fmt::format("isoforge: {} of {} jobs ran in bulk", in_bulk, lines_of(jobs).size()));
    messages.pop_back();
    const auto gpus = std::erase_if(
        messages, [](const std::string& line) { return line.starts_with("isoforge: computing on"); });
    CHECK(gpus == (backend == "cuda" ? 2 : 0));
    std::erase_if(messages,
                  [](const std::string& line) { return line.starts_with("isoforge: pushing points"); });
    CHECK(messages == lines_of(alone.err));
    return in_bulk;
}

std::string repeated(const std::string& jobs, int times) {
    std::string all;
    while (times-- > 0) all += jobs;
    return all;
}

// Those whose lines are short have small primes.
std::string short_jobs(const std::filesystem::path& file, std::size_t longest, int times) {
    std::string jobs;
    for (const std::string& line : lines_of(read_file(file))) {
        if (line.size() <= longest) jobs += repeated(line + "\n", times);
    }
    return jobs;
}

// Two fields and two lengths of scalars take turns. Some points have order 2, and some k are 0 or negative.
std::string ladder_jobs(int count) {
    std::string jobs;
    for (int i = 0; i < count; ++i) {
        const std::string k = i % 3 == 0 ? fmt::format("2^40+{}", i) : std::to_string(i - 7);
        jobs += i % 2 == 0
                    ? fmt::format(R"({{"p":419,"A":{},"x":{},"k":"{}"}})", 3 + i % 400, i % 5, k)
                    : fmt::format(R"({{"p":431,"ext":2,"A":[6,{}],"x":[{},1],"k":"{}"}})", i % 9, i % 431, k);
        jobs += '\n';
    }
    return jobs;
}

const std::string unsuited_ladders = R"({"p":419,"A":2,"x":5,"k":3}
{"p":419,"A":0,"x":"inf","k":3}
{"p":419,"A":5,"c":4,"x":7,"k":3,"comment":1}
{"p":419,"A":0,"x":419,"k":3}
{"p":419,"A":0,"x":5}
{"p":420,"A":0,"x":5,"k":3}
not a job
)";

// Every x as a kernel, of which few have the right order.
std::string isogeny_jobs(const std::string& degree, int count) {
    std::string jobs;
    for (int x = 0; x < count; ++x) {
        jobs += fmt::format(R"({{"p":419,"A":0,"kernel":{},"degree":"{}","push":[{},0,5]}})"
                            "\n",
                            x, degree, x);
    }
    return jobs;
}

// Every A as a key, of which 27 are valid.
std::string csidh_jobs(int count) {
    std::string jobs;
    for (int a = 0; a < count; ++a) {
        jobs += fmt::format(R"({{"params":419,"A":{},"exponents":[{},{},{}]}})"
                            "\n",
                            a, a % 11 - 5, a % 3, -(a % 4));
        jobs += fmt::format(R"({{"params":419,"A":{},"op":"validate"}})"
                            "\n",
                            a);
    }
    return jobs;
}

std::size_t answers_in(const std::string& command, const std::string& jobs) {
    return std::ranges::count_if(lines_of(run_isoforge({command}, jobs).out), [](const std::string& line) {
        return !json::parse(line).contains("error") && !json::parse(line).contains("c");
    });
}

std::vector<json> bulk_rows(Words arguments) {
    arguments.insert(arguments.begin(),
                     {program_path("isoforge-bench"), "bulk", "--small", "--threads", "1", "--json"});
    std::vector<json> rows;
    for (const std::string& line : lines_of(output_of(arguments))) rows.push_back(json::parse(line));
    return rows;
}

}  // namespace

TEST_CASE("ladders in bulk are those without it, and the jobs that do not suit it run alone") {
    CHECK(jobs_in_bulk({"ladder"}, ladder_jobs(50) + unsuited_ladders + ladder_jobs(2500)) == 2550);
    CHECK(jobs_in_bulk({"ladder"}, ladder_jobs(3)) == 0);
    CHECK(jobs_in_bulk({"ladder"}, "") == 0);
}

TEST_CASE("isogenies in bulk are those without it") {
    for (const char* degree : {"2", "4", "3", "2*5", "105", "420"}) {
        CAPTURE(degree);
        const std::string jobs = isogeny_jobs(degree, 419);
        CHECK(jobs_in_bulk({"isogeny"}, jobs) == answers_in("isogeny", jobs));
    }
    CHECK(jobs_in_bulk({"isogeny"},
                       isogeny_jobs("1", 4) + isogeny_jobs("2^31-1", 4) + isogeny_jobs("3^99", 4)) == 0);
    CHECK(jobs_in_bulk({"isogeny", "--method", "sqrt-velu"}, isogeny_jobs("105", 40)) == 0);
    CHECK(jobs_in_bulk({"isogeny"}, short_jobs(source_path("tests/library/isogeny/jobs.jsonl"), 1000, 4)) >=
          40);
}

TEST_CASE("CSIDH in bulk is that without it") {
    const std::string others = repeated(R"({"params":419,"exponents":[1,9,-7]}
{"params":419,"exponents":[1,-1],"primes":[3,7],"bounds":[1,2]}
{"params":419,"exponents":[1,9,-7],"bound":5}
{"params":419,"exponents":[1,0,-1],"batches":[2,1],"bounds":[2,1]}
{"params":419,"op":"space"}
)",
                                        4);
    for (const char* variant : {"fast", "constant-time"})
        CHECK(jobs_in_bulk({"csidh", "--variant", variant}, csidh_jobs(419) + others) == 2 * 27 + 12);
    // These kernels rule out IFMA, so the threads share the jobs.
    CHECK(jobs_in_bulk({"csidh", "--kernels", "portable"}, csidh_jobs(419) + others) == 2 * 27 + 12);
}

TEST_CASE("a program that waits for each answer gets it, however it cuts its lines") {
    const std::string script = R"(
        coproc "$0" ladder --bulk --backend cpu
        for ending in '\n' '\n# a comment\n' '\n{"p":419,'; do
            printf '{"p":419,"A":295,"x":416,"k":1}%65505s'"$ending" '' >&"${COPROC[1]}"
            read -r -t 60 answer <&"${COPROC[0]}" && echo "$answer"
        done)";
    CHECK(output_of({"bash", "-c", script, program_path("isoforge")}) ==
          repeated("{\"result\":\"0x1a0\"}\n", 3));
}

TEST_CASE("the full vectors in bulk", "[shared]") {
    const std::filesystem::path folder = shared_path("vectors");
    CHECK(jobs_in_bulk({"isogeny"}, short_jobs(folder / "isogeny.jsonl", 1500, 4)) >= 400);
    CHECK(jobs_in_bulk({"isogeny"}, short_jobs(folder / "isogeny-refused.jsonl", 1500, 4)) == 0);
    CHECK(jobs_in_bulk({"csidh"}, read_file(folder / "csidh.jsonl")) >= 4);
}

TEST_CASE("the suite times each kind of work beside the scalar loop") {
    std::set<std::string> in_lanes;
    for (const json& row : bulk_rows({"--backend", "cpu"})) {
        CHECK(row["per_second"] > 0);
        CHECK(row["spread_percent"].is_null());  // of one run
        if (row["kernels"] == "scalar loop") CHECK(row["times_scalar"] == 1.0);
        if (row["kernels"] != "scalar loop") in_lanes.insert(row["work"]);
    }
    CHECK(in_lanes == std::set<std::string>{"ladder", "chain", "action", "verification"});
}

TEST_CASE("the suite takes a formula, and names what is wrong with one") {
    const auto rows = bulk_rows(
        {"--backend", "cpu", "--ext", "2", "--formula", "-(x^3 + A*x^2 + x)/(y - 2^70) + x^(-5)/3"});
    REQUIRE(rows.size() >= 2);
    CHECK(rows.back()["work"] == "formula");
    CHECK_THROWS_WITH(bulk_rows({"--formula", "2^x"}), mentions("exponent"));
    CHECK_THROWS_WITH(bulk_rows({"--formula", "x//2"}), mentions("only + - * / and ^"));
    CHECK_THROWS_WITH(bulk_rows({"--formula", "x", "--work", "chain"}), mentions("exclude"));
    CHECK_THROWS_WITH(bulk_rows({"--formula", "3+4"}), mentions("no variable"));
}

TEST_CASE("two GPUs give the same answers", "[.][simulated]") {
    CHECK(jobs_in_bulk({"ladder"}, unsuited_ladders + ladder_jobs(12), "cuda") == 12);
    const std::string chains = isogeny_jobs("105", 70);
    CHECK(jobs_in_bulk({"isogeny"}, chains, "cuda") == answers_in("isogeny", chains));
    CHECK(jobs_in_bulk({"csidh"}, csidh_jobs(10), "cuda") == answers_in("csidh", csidh_jobs(10)));
}

TEST_CASE("under the simulator the suite checks its answers, and reports no time", "[.][simulated]") {
    const auto rows = bulk_rows({"--backend", "cuda", "--work", "ladder"});
    CHECK(rows.back()["device"] == "2 GPUs");
    CHECK(rows.back()["per_second"].is_null());
}
