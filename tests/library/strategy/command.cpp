#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <sstream>

#include "host/toolkit/research/solver.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

Outcome run_strategy(const std::string& arguments, const std::vector<std::string>& paths = {}) {
    std::vector<std::string> words{"strategy"};
    std::istringstream stream(arguments);
    for (std::string word; stream >> word;) words.push_back(word);
    words.insert(words.end(), paths.begin(), paths.end());
    return run_isoforge(words);
}

std::string output_of(const std::string& arguments, const std::vector<std::string>& paths = {}) {
    const Outcome outcome = run_strategy(arguments, paths);
    INFO(arguments << ": " << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

std::string refusal(const Outcome& outcome) {
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    return outcome.err;
}

Outcome load(const std::string& text) {
    const ScratchDirectory scratch;
    write_file(scratch / "plan.json", text);
    return run_strategy("--load", {scratch / "plan.json"});
}

const std::string sike = "--leaves 186 --mul 25.8 --iso 22.8 ";
const std::string extended =
    "--chain 3^7:3:2,5^4:5:3.5 --cores 3 --push 2 --sync 0.5 --ladder 40 --lanes 10,12 --iterations 2000 ";

TEST_CASE("A plan from measured costs is one that isogeny walks") {
    const ScratchDirectory scratch;
    const json plan = json::parse(output_of(
        "--prime sike-p610 --degree 2^305 --cores 2 --planner quick --json --save", {scratch / "p610.json"}));
    CHECK(plan["leaves"] == 153);
    CHECK(plan["chain"][0]["degree"] == 4);
    CHECK(plan["chain"][1]["degree"] == 2);
    CHECK(plan["chain"][0]["mul"] > 10);
    CHECK(plan["sync"] > 0);
    CHECK(run_strategy("--load", {scratch / "p610.json"}).err.empty());

    // 839 = 2^3 * 3 * 5 * 7 - 1.
    CHECK_THAT(
        output_of("--prime 839 --ext 1 --degree 840 --cores 2 --push 1 --save", {scratch / "plan.json"}),
        mentions("ns, in Fp of 839") && mentions("degree 7 ") && mentions("5 leaves on 2 cores"));
    std::vector<std::string> job{"isogeny", "--p",      "839", "--A",    "0", "--kernel",
                                 "5",       "--degree", "840", "--push", "5"};
    const json unplanned = json::parse(run_isoforge(job).out);
    job.insert(job.end(), {"--planner", scratch / "plan.json"});
    CHECK(json::parse(run_isoforge(job).out).at("j") == unplanned.at("j"));
}

TEST_CASE("A chain of surfaces is planned from its measured costs") {
    const ScratchDirectory scratch;
    const json plan =
        json::parse(output_of("--prime 6719 --surface 2 --cores 2 --push 1 --planner quick --json --save",
                              {scratch / "plan.json"}));
    CHECK(plan["leaves"] == 2);
    CHECK(plan["measured"] == "ns, in Fp2 of 6719");
    const std::string job = R"({"p":6719, "n":2, "A":[[624,4013],[2377,6079]], "kernel":[
        [[[6224,4246],[6455,1021]],[[1557,886],[1149,4002]]],
        [[[5797,6397],[6153,1063]],[[312,3419],[3707,1346]]]]})";
    const std::string line = json::parse(job).dump();
    CHECK(json::parse(run_isoforge({"surface", "--planner", scratch / "plan.json"}, line).out).at("j") ==
          json::parse(run_isoforge({"surface"}, line).out).at("j"));
    CHECK_THAT(refusal(run_strategy("--prime 419 --surface 2 --degree 4")), mentions("exclude"));
}

TEST_CASE("A prime or a degree that cannot be measured is named") {
    const auto cause = [](const std::string& arguments) { return refusal(run_strategy(arguments)); };
    CHECK_THAT(cause("--prime 419"), mentions("--degree") && mentions("2^2*3*5*7"));
    CHECK_THAT(cause("--degree 84"), mentions("--prime"));
    CHECK_THAT(cause("--prime 419 --degree 84 --leaves 3"), mentions("give either"));
    CHECK_THAT(cause("--prime 415 --degree 4"), mentions("'415'"));
    CHECK_THAT(cause("--prime 419 --degree 1"), mentions("--degree"));
    CHECK_THAT(cause("--prime 419 --degree 2^100"), mentions("too large for a point"));
    CHECK_THAT(cause("--prime sike-p434 --degree 2^61-1"), mentions("prime factor"));
    CHECK_THAT(run_strategy("--prime 419 --degree 8").err, mentions("divides neither"));
}

TEST_CASE("the cost stands beside the one-core optimum and the lower bound") {
    const std::string text = output_of(sike + "--cores 2 --method PCP");
    for (const char* figure : {"25942.2", "34256.4", "19526.1"}) CHECK_THAT(text, mentions(figure));
    const json plan = json::parse(output_of(sike + "--cores 2 --method pcp --json"));
    CHECK(plan["cost"] == 25942.2);
    CHECK(plan["single_core"] == 34256.4);
    CHECK(plan["lower_bound"] == 19526.1);
    CHECK_THAT(output_of("--leaves 9 --mul 1 --iso 1 --cores 3"), mentions("the schedule is optimal"));
}

TEST_CASE("a saved schedule loads unchanged, and draws") {
    const ScratchDirectory scratch;
    json saved = json::parse(output_of(extended + "--json --save", {scratch / "plan.json"}));
    CHECK(saved == json::parse(read_file(scratch / "plan.json")));
    saved.erase("method");
    CHECK(json::parse(output_of("--json --load", {scratch / "plan.json", "--svg", scratch / "plan.svg"})) ==
          saved);
    const std::string svg = read_file(scratch / "plan.svg");
    for (const char* part : {"<svg", "core 2", "pushed point", "ladder", "</svg>"})
        CHECK_THAT(svg, mentions(part));
    CHECK_THAT(svg, !mentions("nan"));
}

// Runs a shell script in which $0 is the program, and $1 a path.
Outcome run_script(const std::string& script, const std::string& path) {
    return Process({"/bin/sh", "-c", script, program_path("isoforge"), path}).wait();
}

TEST_CASE("a write that is cut short leaves the old file, and nothing beside it") {
    const ScratchDirectory scratch;
    const std::string option = GENERATE("--save", "--svg");
    write_file(scratch / "old", "kept");
    for (const char* name : {"old", "new"}) {
        const Outcome outcome =
            run_script(fmt::format(R"(ulimit -f 1; exec $0 strategy --method pcp {}{} "$1")", sike, option),
                       scratch / name);
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, mentions("File too large"));
    }
    CHECK(read_file(scratch / "old") == "kept");
    CHECK(std::ranges::distance(std::filesystem::directory_iterator(scratch / "")) == 1);
}

TEST_CASE("a result goes through links and pipes, and a file keeps its permissions") {
    namespace fs = std::filesystem;
    const ScratchDirectory scratch;
    const std::string small = "--leaves 3 --mul 1 --iso 1 --method pcp ";
    const std::string plan = output_of(small + "--json");

    fs::create_symlink("file", scratch / "link");
    output_of(small + "--save", {scratch / "link"});
    CHECK(read_file(scratch / "file") == plan);
    write_file(scratch / "file", "old");
    fs::permissions(scratch / "file", fs::perms::owner_all);
    output_of(small + "--save", {scratch / "link"});
    CHECK(fs::is_symlink(scratch / "link"));
    CHECK(read_file(scratch / "file") == plan);
    CHECK(fs::status(scratch / "file").permissions() == fs::perms::owner_all);

    CHECK(output_of(small + "--json --save /dev/stdout") == plan + plan);
    const std::string save = "$0 strategy " + small + "--save ";
    CHECK(run_script(save + "/dev/stdout --json | cat", "").out == plan + plan);
    CHECK(run_script("mkfifo \"$1\"; " + save + "\"$1\" >/dev/null & cat \"$1\"", scratch / "pipe").out ==
          plan);
}

TEST_CASE("a schedule of format 1 still loads, however an editor saved it") {
    const std::string sample = read_file(source_path("tests/library/strategy/schedule-v1.json"));
    std::string edited = "\xef\xbb\xbf// A title\r\n";
    for (const char c : json::parse(sample).dump(2)) edited += c == '\n' ? "\r\n" : std::string(1, c);
    for (const std::string& text : {sample, edited})
        CHECK_THAT(load(text).out, mentions("cost              39.57894737\n"));
}

TEST_CASE("a bad schedule is refused with its cause") {
    const std::string head = R"({"leaves":2,"cores":1,"mul":3,"iso":2,)";
    CHECK(load(head + R"("steps":[[["mul",0,1]],[[" ISO",1,0]]]})").status == 0);
    const std::vector<std::pair<std::string, std::string>> cases{
        {head + R"("steps":[[["iso",1,0]],[["mul",0,1]]]})", "step 1: iso (1, 0) needs kernel (0, 1)"},
        {head + R"("steps":[[["mul",0,1]],[["add",1,0]]]})", "step 2: an operation must be"},
        {head + R"("steps":[[["mul",0,1]],[["iso",4294967297,0]]]})", "step 2: a column must be"},
        {head + R"("steps":[[["mul",0,1]],[["iso",1,0]]],"cost":4})", "the steps cost 5"},
        {head + R"("steps":[[["mul",0,1]],[["iso",1,0]]],"placement":[[0]]})", "1 entries for 2 steps"},
        {head + R"("steps":[],"version":2})", "format version 2"},
        {head + R"("steps":[)", "not valid JSON"},
        {head + "\n\n'steps':[]}", "on its line 3"},
        {R"({"leaves":2000000000,"cores":1,"mul":1,"iso":1,"steps":[]})", "at most 4096"},
        {R"({"leaves":2,"mul":1,"iso":1,"steps":[]})", "\"cores\" is missing"},
        {"[[1]]", "must be a JSON object"},
    };
    for (const auto& [text, cause] : cases) CHECK_THAT(refusal(load(text)), mentions(cause));
}

TEST_CASE("no key of a schedule is dropped in silence") {
    const std::string steps = R"("steps":[[["mul",0,1]],[["iso",1,0]]]})";
    const std::string head = R"({"leaves":2,"cores":1,"mul":3,"iso":2,)";
    CHECK(load(read_file(source_path("tests/library/strategy/schedule-v1.json"))).err.empty());
    CHECK_THAT(refusal(load(head + R"("Cost":4,)" + steps)), mentions("the steps cost 5"));
    CHECK_THAT(refusal(load(head + R"("push":1,)" + steps)), mentions("point"));
    CHECK_THAT(refusal(load(head + R"("mul":4,)" + steps)), mentions("\"mul\" is given twice"));
    CHECK_THAT(refusal(load(head + R"("degrees":[3,3],)" + steps)), mentions("call it \"chain\""));

    const Outcome outcome =
        load(head + R"("by":"me","chain":[{"count":2,"mul":3,"iso":1,"ell":3}],)" + steps);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, mentions("these keys are ignored: 'by', 'chain.ell', 'iso'\n"));
}

TEST_CASE("an effort that nothing uses gets a warning") {
    const std::string sample = source_path("tests/library/strategy/schedule-v1.json");
    CHECK_THAT(run_isoforge({"strategy", "--load", sample, "--iterations", "5"}).err, mentions("no effect"));
    CHECK_THAT(run_isoforge({"isogeny", "--iterations", "5"}).err, mentions("no effect"));
}

TEST_CASE("a canonical strategy prints as a C array") {
    CHECK_THAT(output_of("--leaves 6 --mul 1 --iso 100 --c-array"),
               mentions("strategy[5] = {\n    5, 4, 3, 2, 1,\n};"));
    CHECK_THAT(refusal(run_strategy(sike + "--cores 4 --method quick --c-array")), mentions("canonical"));
}

TEST_CASE("bad arguments are refused with their cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {sike + "--cores 0", "--cores"},
        {"--leaves 4097 --mul 1 --iso 1", "4096"},
        {"--leaves 9 --mul nan --iso 1", "--mul"},
        {"--leaves 9 --mul 1 --iso 0", "--iso"},
        {"--leaves 9 --mul 1e300 --iso 1", "multiplication"},
        {"--leaves 9 --mul 1", "give either"},
        {sike + "--sync -1", "--sync"},
        {sike + "--lanes 2,1", "never fall"},
        {sike + "--ladder 9 --method rl", "no ladder"},
        {sike + "--svg /", "cannot write"},
        {sike + "--save /absent/plan.json", "cannot write"},
        {sike + "--load plan.json", "--load"},
        {"--load /", "cannot read"},
        {"--chain 3^5:1", "DEGREE^COUNT:MUL:ISO"},
        {"--chain 3^4000:1:1,5^100:2:2", "at most 4096"},
    };
    for (const auto& [arguments, cause] : cases)
        CHECK_THAT(refusal(run_strategy(arguments)), mentions(cause));
}

TEST_CASE("a file past the limits of size or nesting is refused") {
    const ScratchDirectory directory;
    write_file(directory / "deep.json", std::string(1'000'000, '['));
    CHECK_THAT(refusal(run_strategy("--load", {directory / "deep.json"})), mentions("32 levels"));
    CHECK_THAT(refusal(run_strategy("--load /dev/zero")), mentions("16 MiB"));

    CHECK_THAT(refusal(run_strategy("--leaves 1000 --push 1000 --mul 1 --iso 1 --method optimal --json")),
               mentions("could not be loaded again"));

    // Brackets in a string do not count.
    json plan = json::parse(read_file(source_path("tests/library/strategy/schedule-v1.json")));
    plan["remark"] = '"' + std::string(100, '[');
    write_file(directory / "remark.json", plan.dump());
    output_of("--load", {directory / "remark.json"});
}

TEST_CASE("every method's schedule passes the independent checker", "[shared]") {
    const std::string checker = shared_path("tools/check-schedule");
    for (const std::string method : {"optimal", "pcp", "ccp", "pcs", "ilp", "ga", "rl", "quick", "best"}) {
        if (method == "ilp" && !strategy::has_solver()) continue;
        for (const std::string problem :
             {"--leaves 1 --mul 1 --iso 1 --cores 2", "--leaves 5 --mul 1 --iso 2.5 --cores 2",
              "--leaves 40 --mul 27.8 --iso 17 --cores 3"}) {
            const std::string plan =
                output_of(std::string(problem).append(" --iterations 5 --json --method ") + method);
            const Outcome verdict = Process({checker}, plan).wait();
            INFO(problem << ' ' << method << ": " << verdict.err);
            CHECK(verdict.status == 0);
        }
    }
}

}  // namespace
}  // namespace isoforge::test
