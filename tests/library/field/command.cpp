// `isoforge field`, and through it the frame that all the computing commands share.
#include <fmt/core.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

// Runs the field jobs of a file on every back end and representation. Returns how many PMNS could answer.
std::size_t check_known_answers(const std::filesystem::path& path) {
    std::string input;
    std::vector<json> wanted;
    for (const std::string& line : lines_of(read_file(path))) {
        const json job = json::parse(line);
        if (!job.contains("op")) continue;
        input += line + "\n";
        wanted.push_back({{"result", job.at("want")}});
    }
    REQUIRE_FALSE(wanted.empty());

    std::size_t in_pmns = 0;
    for (const char* kernels : {"auto", "portable"}) {
        for (const std::string representation : {"montgomery", "pmns"}) {
            const auto answers =
                lines_of(run_isoforge({"field", "--kernels", kernels, "--repr", representation}, input).out);
            REQUIRE(answers.size() == wanted.size());
            in_pmns = 0;
            for (std::size_t i = 0; i < answers.size(); ++i) {
                if (representation == "pmns" && answers[i].find("no PMNS basis") != std::string::npos)
                    continue;
                INFO("job " << i + 1 << ", " << kernels << ", " << representation);
                REQUIRE(json::parse(answers[i]) == wanted[i]);
                ++in_pmns;
            }
        }
    }
    return in_pmns;
}

std::string answer_to(const std::string& input) { return run_isoforge({"field"}, input).out; }

const std::string first = R"({"p":"431","op":"mul","a":"0x2","b":"0xab"})";
const std::string second = R"({"p":"431","ext":2,"op":"sqr","a":["0x1","0x2"]})";
const std::string both_answers = "{\"result\":\"0x156\"}\n{\"result\":[\"0x1ac\",\"0x4\"]}\n";

TEST_CASE("a sample of the known answers") {
    CHECK(check_known_answers(source_path("tests/library/field/jobs.jsonl")) >= 40);
}

TEST_CASE("all the known answers", "[shared]") {
    const auto field_jobs = shared_path("vectors/field.jsonl");
    CHECK(check_known_answers(field_jobs) >= 10 * 87);
    const auto reported_jobs = shared_path("vectors/reported.jsonl");
    CHECK(check_known_answers(reported_jobs) >= 6);
}

TEST_CASE("a single job may be given as options") {
    const auto result = [](const char* op, const char* a, const char* b = "0") {
        return json::parse(run_isoforge({"field", "--p", "431", "--ext", "2", "--op", op, "--a", a, "--b", b})
                               .out)["result"];
    };
    const auto pair = [](const char* real, const char* imaginary) { return json::array({real, imaginary}); };
    CHECK(result("mul", "1,2", "[3, 2^2]") == pair("0x1aa", "0xa"));
    CHECK(result("neg", "1") == pair("0x1ae", "0x0"));
    CHECK(result("halve", "2,1") == pair("0x1", "0xd8"));
    CHECK(result("conj", "5,1") == pair("0x5", "0x1ae"));
    CHECK(result("pow", "2", "-1") == pair("0xd8", "0x0"));
    CHECK(result("sqrt", "430") == pair("0x0", "0x1ae"));
    CHECK(result("is_square", "430") == true);
    CHECK(result("mul", "2*i + 1", "(3, 4)") == pair("0x1aa", "0xa"));
    CHECK(run_isoforge({"field", "--p", "pow(2,127)-1", "--op", "mul", "--a", "2", "--b", "3"}).out ==
          "{\"result\":\"0x6\"}\n");
}

TEST_CASE("neither options nor jobs are dropped where both are given") {
    for (const char* file : {"jobs.jsonl", "-"}) {
        const Outcome refused = run_isoforge({"field", file, "--p", "431"}, first);
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err, mentions("not both"));
    }
    const std::vector<std::string> square{"field", "--p", "431", "--op", "sqr", "--a", "2"};
    CHECK(run_isoforge(square).err.empty());
    CHECK_THAT(run_isoforge(square, first).err, mentions("the input is not read"));
    CHECK_THAT(run_isoforge({"field", "--p", "431", "--op", "sqr", "--a", "2", "--b", "3"}).err,
               mentions("--b has no effect"));
    CHECK(run_isoforge({"field", "--p", "431", "--op", "sqr", "--a", "2", "--a", "3"}).status == 2);
}

TEST_CASE("a slip for a key is understood, unless the key is there too") {
    for (
        const std::string job :
        {R"({"P":431,"Ext":2,"OP":"sqrt"," A ":430})",
         R"({"prime":431,"degree":2,"operation":"sqrt","a":430})",
         R"({"params":431,"Field-Degree":2,"op":"sqrt","a":430,"name":1,"id":2,"want":{"a":1,"a":2},"why":null})"}) {
        const Outcome outcome = run_isoforge({"field", "--backend", "cpu"}, job);
        CHECK(outcome.out == "{\"result\":[\"0x0\",\"0x1ae\"]}\n");
        CHECK(outcome.err.empty());
    }
    const std::string job = R"({"p":431,"op":"sqr","a":2,"A":3,"note":{"ext":2},"_ext":2})";
    const Outcome outcome = run_isoforge({"field", "--backend", "cpu"}, job + job);
    CHECK(outcome.out == "{\"result\":\"0x4\"}\n{\"result\":\"0x4\"}\n");
    CHECK(outcome.err ==
          "isoforge: line 1: the key 'A' is ignored\nisoforge: line 1: the key 'note' is ignored\n"
          "isoforge: line 1: the key '_ext' is ignored\n");
    CHECK(outcome.status == 0);
}

// In quadratic time, either would take many minutes.
TEST_CASE("a job may be large in any shape") {
    std::string objects = R"("note":[{})";
    std::string keys = R"("k":0)";
    for (int i = 0; i < 300'000; ++i) {
        objects += ",{},{}";
        keys += fmt::format(R"(,"k{}":0)", i);
    }
    for (const std::string& extra : {objects + "]", keys}) {
        const Outcome outcome =
            run_isoforge({"field"}, fmt::format("{{{},{}{}", extra, first.substr(1), second));
        CHECK(outcome.out == both_answers);
        CHECK(lines_of(outcome.err).size() < 110);
    }
}

#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes
TEST_CASE("a job that runs out of memory loses no other's answer") {
    std::string large = R"({"a":[0)";
    while (large.size() < 15 << 20) large += ",0";
    const Outcome outcome = Process({"/bin/sh", "-c", "ulimit -v 200000; exec \"$0\" field --backend cpu",
                                     program_path("isoforge")},
                                    first + large + "]}" + second)
                                .wait();
    const auto lines = lines_of(outcome.out);
    REQUIRE(lines.size() == 3);
    CHECK(lines[0] + "\n" + lines[2] + "\n" == both_answers);
    CHECK(lines[1] == R"({"error":"out of memory"})");
    CHECK(outcome.status == 1);
}
#endif

TEST_CASE("a signal ends a long job, and the answers before it are whole") {
    const int signal = GENERATE(SIGINT, SIGTERM);
    std::string jobs = first + R"({"p":431,"op":"sqr","a":0,"mark":0})";
    for (int i = 0; i < 1000; ++i) jobs += R"({"p":"2^11213-1","op":"pow","a":3,"b":"7^23000"})";
    Process process({program_path("isoforge"), "field", "--backend", "cpu"}, jobs);
    process.await_message("'mark'");
    process.send(signal);
    const Outcome outcome = process.wait();
    CHECK(outcome.status == 128 + signal);
    CHECK(outcome.out.starts_with("{\"result\":\"0x156\"}\n"));
    CHECK(outcome.out.ends_with("}\n"));
}

TEST_CASE("jobs may come as people save them") {
    const std::string pretty = json::parse(first).dump(2) + "\n" + json::parse(second).dump(0);
    for (const std::string& input : {
             fmt::format("{}\n{}\n", first, second),
             fmt::format("\xEF\xBB\xBF{}\r\n\r\n  \r\n\xEF\xBB\xBF{}", first, second),
             fmt::format("[{},{}]", first, second),
             fmt::format("```json\n# A title\n[ // {0}\n{0},\n{1}]\n```\n", first, second),
             json::array({json::parse(first), json::parse(second)}).dump(4),
             pretty,
             R"({"p":431,"op":"MUL","a":2,"b":"0XAB","want":{"x":["}\"",1.5]}})"
             R"({"p":"2**4 · 3^3 − 1","ext":"2","op":"sqr","a":[1,2],"b":null})" +
                 std::string(),
         }) {
        const Outcome outcome = run_isoforge({"field"}, input);
        CHECK(outcome.out == both_answers);
        CHECK(outcome.status == 0);
    }
    CHECK(answer_to("").empty());
    CHECK(answer_to("[ ]").empty());

    const ScratchDirectory directory;
    write_file(directory / "jobs", pretty);
    CHECK(run_isoforge({"field", directory / "jobs"}).out == both_answers);
}

TEST_CASE("a JSON number of any size is exact") {
    const std::string huge = fmt::format("1{:0400}", 7);  // past the range of a double
    CHECK(answer_to(fmt::format(R"({{"p":"csidh-1792","op":"sub","a":{},"b":"10^400"}})", huge)) ==
          "{\"result\":\"0x7\"}\n");
}

TEST_CASE("a bad job gets an error on its line, and the others still run") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"({"p":"431*433","op":"sqr","a":1})", "not prime"},
        {R"({"p":"430","op":"sqr","a":1})", "even"},
        {R"({"p":"2^16384+1","op":"sqr","a":1})", "16384 bits"},
        {R"({"p":"9^9^9^9","op":"sqr","a":1})", "p: "},
        {R"({"p":"433","ext":2,"op":"sqr","a":[1,1]})", "1 mod 4"},
        {R"({"p":"431","ext":3,"op":"sqr","a":1})", "ext: '3'"},
        {R"({"p":"431","op":"add","a":1,"b":431})", "b: '431' is not below p"},
        {R"({"p":"431","op":"sqr","a":-1})", "negative"},
        {R"({"p":"431","op":"sqr","a":1.5})", "a: "},
        {R"({"p":"431","op":"sqr","a":1e+30})", "may have been rounded"},
        {R"({"p":"431","op":"sqr","a":true})", "boolean"},
        {R"({"p":"431","op":"sqr","a":[1,2]})", "to 2"},
        {R"({"p":"431","ext":2,"op":"sqr","a":[1,2,3]})", "3 parts"},
        {R"({"p":"431","op":"inv","a":0})", "zero has no inverse"},
        {R"({"p":"431","op":"sqrt","a":430})", "not a square"},
        {R"({"p":"431","op":"mul","a":1})", "the job has no"},
        {R"({"p":"431","op":"div","a":1})", "is not one of add"},
        {R"({"p":"431","op":"sqr","a":1,"a":2})", "twice"},
        {R"({"P":"431","prime":419,"op":"sqr","a":1})", "twice, as 'P' and 'prime'"},
        {R"({"p":"431","op":"sqr","a":"2*i + 1"})", "to 2"},
        {R"({"p":"431","ext":2,"op":"sqr","a":"431*i + 1"})", "not below p"},
        {R"({"p":"431","op":"sqr","a":)", "not closed"},
        {R"({"p":"431","op":"sq)", "not closed"},
        {R"({'p':431})", "not valid JSON"},
        {"p = 431 \xC3", "a job is a JSON object"},
        {"[1, 2]", "a job is a JSON object"},
        {std::string(1'000'000, '['), "a job is a JSON object"},
        {R"({"a":)" + std::string(1'000'000, '['), "deeper"},
        {R"({"a":")" + std::string(17 << 20, '1') + R"("})", "MiB"},
    };
    for (const auto& [job, cause] : cases) {
        INFO(job.substr(0, 60));
        const Outcome outcome = run_isoforge({"field"}, fmt::format("{}\n{}\n{}\n", first, job, second));
        const auto lines = lines_of(outcome.out);
        REQUIRE(lines.size() == 3);
        CHECK_THAT(json::parse(lines[1]).at("error").get<std::string>(), mentions(cause));
        CHECK(lines[0] + "\n" + lines[2] + "\n" == both_answers);
        CHECK_THAT(outcome.err, mentions("line 2: "));
        CHECK(outcome.status == 2);
    }
}

TEST_CASE("input that cannot be read to its end is an error") {
    CHECK_THAT(run_isoforge({"field"}, "\xFF\xFE{").err, mentions("UTF-16"));
    CHECK_THAT(answer_to("[" + first + ","), mentions("cut short"));
    CHECK_THAT(run_isoforge({"field", "absent.jsonl"}).err, mentions("cannot open 'absent.jsonl'"));
    CHECK_THAT(run_isoforge({"field", "/dev/zero"}).err, mentions("the rest of the input is not read"));
    CHECK(run_isoforge({"field", source_path("tests")}).status == 2);
}

TEST_CASE("results that cannot be written are a failure") {
    const std::string command =
        GENERATE(as<std::string>{}, "field >/dev/full", "field >&-", "info >/dev/full", "--help >/dev/full",
                 "emit 431 --target c >/dev/full", "inspect 431 --certificate /dev/full",
                 "strategy --leaves 2 --mul 1 --iso 1 --svg /dev/full");
    INFO(command);
    const Outcome outcome =
        Process({"/bin/sh", "-c", "exec \"$0\" " + command, program_path("isoforge")}, first).wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, mentions("cannot write"));
}

}  // namespace
}  // namespace isoforge::test
