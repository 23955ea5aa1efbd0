// The benchmarks, and the commands that use a GPU. Cases tagged [simulated] run under the simulator.
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

using namespace isoforge::test;
using nlohmann::json;

namespace {

Outcome run_bench(std::vector<std::string> arguments, const char* suite = "batch") {
    arguments.insert(arguments.begin(), {program_path("isoforge-bench"), suite, "--threads", "1"});
    return Process(arguments).wait();
}

std::vector<json> rows_of(const Outcome& outcome, const std::string& table) {
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    std::vector<json> rows;
    for (const std::string& line : lines_of(outcome.out)) {
        if (json row = json::parse(line); row["table"] == table) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace

TEST_CASE("the benchmark gives each mode at each size, and a plot") {
    const ScratchDirectory folder;
    const auto rows = rows_of(run_bench({"--backend", "cpu", "--prime", "2^127-1", "--size", "5", "--size",
                                         "2^8", "--json", "--svg", folder / "plot.svg"}),
                              "batch");
    std::vector<std::string> seen;
    for (const json& row : rows) {
        CHECK(row["per_second"] > 0);
        if (row["elements"] == 256) seen.push_back(row["mode"]);
    }
    CHECK(seen == std::vector<std::string>{"resident", "resident", "resident", "transfers", "chain"});
    CHECK(rows.front()["kernels"] == "GMP");
    CHECK(rows.front()["times_gmp"] == 1.0);
    CHECK(rows.back()["times_scalar"] > 0);
    CHECK(rows.back()["spread_percent"] >= 0);
    CHECK(rows.size() == 4 * 6 + 2);  // 1, 4, 16 and 64 are plotted too, but for the chain
    CHECK(std::ranges::count(rows, "memory", [](const json& row) { return row["limit"]; }) == 0);
    CHECK_THAT(read_file(folder / "plot.svg"),
               mentions("<polyline") && mentions(rows.front()["processor"].get<std::string>()));
}

TEST_CASE("the benchmark names what is wrong with its arguments") {
    const auto refusal = [](const std::vector<std::string>& arguments) {
        const Outcome outcome = run_bench(arguments);
        CHECK(outcome.status == 2);
        return outcome.err;
    };
    CHECK_THAT(refusal({"--prime", "2^128-1"}), mentions("not prime"));
    CHECK_THAT(refusal({"--prime", "2^255-19", "--ext", "2"}), mentions("1 mod 4"));
    CHECK_THAT(refusal({"--prime", "sike-p751", "--size", "2^30"}), mentions("at most 22845570"));
    CHECK_THAT(refusal({"--size", "0"}), mentions("--size"));
    CHECK_THAT(refusal({"--op", "sqrt"}), mentions("add|sub|mul"));
}

TEST_CASE("under the simulator the benchmark checks every operation, and reports no time", "[.][simulated]") {
    for (const char* operation : {"add", "sub", "mul", "sqr", "scale", "pow", "inv"}) {
        CAPTURE(operation);
        const auto rows =
            rows_of(run_bench({"--prime", "431", "--ext", "2", "--op", operation, "--json"}), "batch counts");
        CHECK(std::ranges::count(rows, "2 GPUs", [](const json& row) { return row["device"]; }) == 1);
        CHECK_FALSE(rows.back().contains("per_second"));
    }
}

TEST_CASE("PMNS chains agree with GMP on both bases", "[.][simulated]") {
    std::map<std::string, int> products;
    for (const json& row :
         rows_of(run_bench({"--prime", "sike-p503", "--prime", "pmns-p736", "--size", "127", "--json"}),
                 "batch counts")) {
        if (row["mode"] == "chain") products[row["kernels"]] = row["word_products"];
    }
    CHECK(products["PMNS, 3 x 6 words"] == 407);
    CHECK(products["PMNS, 4 x 6 words"] == 683);
    CHECK(products["shaped, 16 words"] == 3 * 8 * 8 + 16 * 9);
}

TEST_CASE("the field command answers on a GPU as it does on the CPU", "[.][simulated]") {
    std::string jobs = read_file(source_path("tests/library/field/jobs.jsonl"));
    for (const char* rest : {R"("neg","a":5)", R"("inv","a":0)", R"("pow","a":7,"b":-3)",
                             R"("pow","a":0,"b":-3)", R"("pow","a":0,"b":0)", R"("sqrt","a":4)",
                             R"("mul","a":431,"b":1)", R"("mul","a":1)", R"("MUL","a":2,"b":300)", "oops"}) {
        jobs += std::string(R"({"p":"431","op":)") + rest + "}\n";
    }
    for (int i = 0; i < 20; ++i) jobs += R"({"p":"431","op":"add","a":1,"b":"x"})" + std::string("\n");
    const Outcome on_cpu = run_isoforge({"field", "--backend", "cpu"}, jobs);
    const Outcome on_gpu = run_isoforge({"field", "--backend", "cuda"}, jobs);
    CHECK_THAT(on_gpu.err, mentions("computing on NVIDIA"));
    CHECK_THAT(on_gpu.out, mentions(R"({"result":"0xa9"})"));
    CHECK(on_gpu.out == on_cpu.out);
    CHECK(on_gpu.status == 2);
}

TEST_CASE("the push benchmark gives the CPU's rate, and names what is wrong with its arguments") {
    const auto run = [](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--backend", "cpu", "--prime", "431", "--json"});
        return run_bench(arguments, "push");
    };
    CHECK(rows_of(run({"--degree", "2^4*3"}), "push").at(0)["per_second"] > 0);
    CHECK_THAT(run({}).err, mentions("--degree"));
    CHECK_THAT(run({"--degree", "5"}).err, mentions("must divide p + 1"));
}

TEST_CASE("under the simulator the push benchmark counts what the formulas cost", "[.][simulated]") {
    const json row =
        rows_of(run_bench({"--prime", "431", "--degree", "3^3", "--json"}, "push"), "push counts").at(0);
    CHECK(row["products"] == 3 * 4);
    CHECK(row["squares"] == 3 * 2);
    CHECK_FALSE(row.contains("per_second"));
}

TEST_CASE("the isogeny command pushes points on a GPU as it does on the CPU", "[.][simulated]") {
    const auto job = [](const char* degree, int points) {
        json push = json::array();
        for (int i = 0; i < points; ++i) push.push_back(i == 1 ? json("inf") : json(i % 419));
        return json{{"p", "419"}, {"A", "0x127"}, {"kernel", "0xf0"}, {"degree", degree}, {"push", push}}
                   .dump() +
               "\n";
    };
    const std::string few = job("3", 40) + job("5", 2) + job("3", 0);
    const Outcome on_gpu = run_isoforge({"isogeny", "--backend", "cuda"}, few);
    CHECK_THAT(on_gpu.err, mentions("pushing points on NVIDIA"));
    CHECK_THAT(on_gpu.out, mentions(R"("images":["0x0","inf",)") && mentions("its order is not the degree"));
    CHECK(on_gpu.out == run_isoforge({"isogeny", "--backend", "cpu"}, few).out);
    CHECK(on_gpu.status == 2);

    CHECK_THAT(run_isoforge({"isogeny"}, few).err, !mentions("NVIDIA"));
    const Outcome automatic = run_isoforge({"isogeny"}, job("3", 2000));
    CHECK_THAT(automatic.err, mentions("pushing points on NVIDIA"));
    CHECK(automatic.out == run_isoforge({"isogeny", "--backend", "cpu"}, job("3", 2000)).out);
}

TEST_CASE("a GPU pushes the points of the known isogenies as the CPU does", "[.][all-isogenies]") {
    std::string jobs;
    for (const std::string& line : lines_of(read_file(shared_path("vectors/isogeny.jsonl")))) {
        // Above 1,024 bits the larger degrees would keep the simulator for hours.
        const json job = json::parse(line);
        if (job["p"].get<std::string>().size() <= 258 || job["degree"] == "83") jobs += line + "\n";
    }
    const Outcome on_gpu = run_isoforge({"isogeny", "--threads", "1", "--backend", "cuda"}, jobs);
    CHECK(on_gpu.status == 0);
    CHECK(lines_of(on_gpu.out).size() == 282);
    CHECK((on_gpu.out == run_isoforge({"isogeny", "--threads", "1", "--backend", "cpu"}, jobs).out));
}
