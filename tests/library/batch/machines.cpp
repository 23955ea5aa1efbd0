// The programs on simulated machines other than an idle H100. The build has PTX for Turing, and machine code
// for sm_90.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

using namespace isoforge::test;
using nlohmann::json;

namespace {

const std::string small_search = "isoforge search --smooth 7 --bits 200:260 --word 16 --threads 1 --csv";
const std::string product = "isoforge field --p 431 --op mul --a 2 --b 300";
const std::string pushed_point = "isoforge isogeny --p 419 --A 0x127 --kernel 0xf0 --degree 3 --push [5]";

// Runs a line of settings, a program and its arguments.
Outcome run_line(const std::string& line, const std::string& input = "") {
    std::vector<std::string> command{"env"};
    std::istringstream words(line);
    for (std::string word; words >> word;)
        command.push_back(word.starts_with("isoforge") || word.starts_with("test-") ? program_path(word)
                                                                                    : word);
    return Process(command, input).wait();
}

Outcome succeed(const std::string& line) {
    Outcome outcome = run_line(line);
    INFO(line << "\n" << outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome;
}

json statistics_of(const std::string& line) {
    const ScratchDirectory folder;
    succeed("CUDASIM_STATS=" + (folder / "counts").string() + " " + line);
    return json::parse(read_file(folder / "counts"));
}

std::size_t lines_with(const std::string& text, const std::string& part) {
    return std::ranges::count_if(
        lines_of(text), [&](const std::string& line) { return line.find(part) != std::string::npos; });
}

// A setting under which the loader finds no NVRTC, and no builtins, that it can load.
std::string hiding_nvrtc(const ScratchDirectory& folder) {
    for (const char* name : {"libnvrtc.so.13", "libnvrtc-builtins.so.13.0"}) write_file(folder / name, "");
    return "LD_LIBRARY_PATH=" + (folder / "").string() + " ";
}

}  // namespace

TEST_CASE("one build runs on Turing to Blackwell", "[.][machines]") {
    const std::string hits = succeed(small_search + " --backend cpu").out;
    REQUIRE(lines_of(hits).size() > 10);
    for (const std::string architecture : {"75", "80", "86", "89", "100", "120"}) {
        const std::string machine = "CUDASIM_ARCH=" + architecture + " ";
        CHECK(succeed(machine + small_search + " --backend cuda").out == hits);
        CHECK_THAT(succeed(machine + product + " --backend cuda").out, mentions("0xa9"));
    }
}

TEST_CASE("a GPU that cannot be used is passed over in one line, and fails only --backend cuda",
          "[.][machines]") {
    const ScratchDirectory locks;
    const std::string exclusive = "CUDASIM_EXCLUSIVE=" + (locks / "").string();
    const auto [machine, reason] = GENERATE(table<std::string, std::string>({
        {"CUDASIM_ARCH=70", "no code for sm_70; rebuild"},
        {"CUDASIM_ARCH=86 CUDASIM_OLD_JIT=1", "too old for this build's PTX; update it"},
        {"CUDASIM_OLD_DRIVER=1", "supports CUDA 12.4, and this build needs 13."},
        {"LOCKS", "another process holds it"},
    }));
    const std::string on =
        (machine == "LOCKS" ? exclusive + " flock " + (locks / "gpu0").string() : machine) + " ";
    CAPTURE(on);
    for (const std::string& command :
         {small_search, product, std::string("isoforge count --smooth 5 --bits 90:99"),
          std::string("isoforge hunt --smooth 53 --bits 374:382 --count 1 --seed 1 --threads 1")}) {
        CAPTURE(command);
        CHECK(lines_with(succeed(on + command).err, reason) == 1);
        const Outcome refused = run_line(on + command + " --backend cuda");
        CHECK(refused.status == 1);
        CHECK(lines_with(refused.err, reason) == 1);
    }
    CHECK(succeed(on + small_search).out == succeed(on + small_search + " --backend cpu").out);
    CHECK_THAT(run_line(on + pushed_point + " --backend cuda").err, mentions(reason));
    CHECK_THAT(succeed(on + "isoforge info").out, mentions(reason));
    CHECK(json::parse(succeed(on + "isoforge info --json").out)["backends"] == json{"cpu"});
}

TEST_CASE("the other GPUs carry on, and info tells them apart", "[.][machines]") {
    const std::string machine = "CUDASIM_DEVICES=2 CUDASIM_ARCH=70,86 ";
    for (const std::string& command : {small_search, product, pushed_point}) {
        const Outcome outcome = succeed(machine + command + " --backend cuda");
        CHECK(lines_with(outcome.err, "GPU 0, NVIDIA V100 (cudasim), cannot be used") == 1);
        CHECK_THAT(outcome.err, mentions("RTX 3090"));
    }
    const json info = json::parse(succeed(machine + "isoforge info --json").out);
    CHECK(info["backends"] == json{"cpu", "cuda"});
    CHECK_THAT(info["gpus"][0]["unusable"].get<std::string>(), mentions("CUDAARCHS=70"));
    CHECK_FALSE(info["gpus"][1].contains("unusable"));
    CHECK(info["gpus"][1]["sm"] == 86);
    CHECK(info["gpus"][1]["uuid"] == "GPU-02000000-0000-0000-0000-000000000000");
    for (const char* part : {"driver", "runtime", "nvrtc"})
        CHECK(info["cuda"][part].get<std::string>().starts_with("13."));
}

TEST_CASE("a program keeps off the GPUs that it does not use, and its threads wait asleep", "[.][machines]") {
    const ScratchDirectory locks;
    const std::string machine = "CUDASIM_DEVICES=2 CUDASIM_EXCLUSIVE=" + (locks / "").string() + " flock " +
                                (locks / "gpu0").string() + " ";
    for (const std::string& command :
         {small_search, product, pushed_point, std::string("isoforge-bench hunt --small")}) {
        CAPTURE(command);
        const json counts = statistics_of(machine + command + " --backend cuda");
        CHECK(counts["contexts"] == json{1});
        CHECK(counts["sleeping_waits"] > 0);
        CHECK(counts["spinning_waits"] == 0);
    }
    CHECK(statistics_of("CUDASIM_DEVICES=2 " + pushed_point + " --backend cuda")["contexts"] == json{0});
}

TEST_CASE("shaped kernels load on a driver that refuses the toolkit's PTX", "[.][machines]") {
    CHECK_THAT(succeed("CUDASIM_OLD_JIT=1 isoforge-bench batch --small --json").out,
               mentions("shaped, 4 words"));
}

TEST_CASE("without NVRTC, the benchmarks and the tests say what they skip", "[.][machines]") {
    const ScratchDirectory broken;
    const std::string machine = hiding_nvrtc(broken);
    for (const std::string suite : {"batch", "push"}) {
        const Outcome outcome = succeed(fmt::format("{}isoforge-bench {} --small --json", machine, suite));
        CHECK(lines_with(outcome.err, "skipped: shaped kernels, since NVRTC was not found") == 1);
        CHECK_THAT(outcome.out, mentions("general") && !mentions("shaped"));
    }
    CHECK(lines_with(succeed(machine + "test-batch-cuda [shaped]").out, "skipped: ") >= 5);
    CHECK(json::parse(succeed(machine + "isoforge info --json").out)["cuda"]["nvrtc"].is_null());
}

TEST_CASE("NVRTC and its builtins are found beside the program", "[.][machines]") {
    namespace fs = std::filesystem;
    const ScratchDirectory broken;
    const ScratchDirectory bundle;
    fs::copy_file(program_path("isoforge-bench"), bundle / "bench");
    const char* const toolkit = std::getenv("ISOFORGE_CUDA_LIBRARIES");
    REQUIRE(toolkit != nullptr);
    for (const fs::path& file : fs::directory_iterator(toolkit)) {
        if (file.filename().string().starts_with("libnvrtc"))
            fs::create_symlink(file, bundle / file.filename());
    }
    CHECK_THAT(succeed(hiding_nvrtc(broken) + (bundle / "bench").string() + " push --small").out,
               mentions("shaped"));
}

TEST_CASE("tune tries every setting, and prints a variable that the programs take", "[.][machines]") {
    const std::vector<std::string> lines =
        lines_of(succeed("isoforge-bench tune --small --seconds 1000 --json").out);
    const json result = json::parse(lines.back());
    CHECK(result["untried"] == 0);
    const std::string variable = result["setting"];
    const json tuning = json::parse(succeed(variable + " isoforge info --json").out)["gpus"][0]["tuning"];
    REQUIRE(tuning.size() == 11);
    for (const auto& [name, value] : tuning.items()) {
        CHECK_THAT(variable + ",", mentions(name + "=" + value.dump() + ","));
        CHECK(std::ranges::any_of(lines, [&, wanted = name](const std::string& line) {
            return json::parse(line)["setting"] == wanted;
        }));
    }
    CHECK_THAT(succeed("isoforge-bench tune --seconds 1e-9").err, mentions("for lack of time"));

    const Outcome refused = run_line("ISOFORGE_GPU_TUNING=search_streams=0 " + small_search);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, mentions("ISOFORGE_GPU_TUNING: search_streams takes a number from 1 to 16"));
}

TEST_CASE("the search's benchmark can be rehearsed", "[.][machines]") {
    CHECK(lines_with(succeed("isoforge-bench search --small --runs 1 --backend cuda --json").out,
                     "(cudasim)") == 2);
}

TEST_CASE("a piece is about one sweep, and sweeps fill an H100") {
    const std::vector<std::string> lines = lines_of(succeed("isoforge-bench feed --regions 1 --json").out);
    REQUIRE(lines.size() == 4);
    for (const std::string& line : lines) {
        const json row = json::parse(line);
        CHECK(row["sweeps_a_piece"] < 2);
        CHECK(row["share_in_full_sweeps"] > 0.99);
    }
}
