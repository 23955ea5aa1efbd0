#include <algorithm>
#include <csignal>
#include <random>
#include <thread>

#include "tests/finder/campaign/runs.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge::test;
using nlohmann::json;

namespace {

const std::string small_search = "search --smooth 11 --bits 353:380 --word 16 --json";
const std::string small_hunt =
    "hunt --smooth 127 --bits 370:384 --word 8 --zero-words 5 --json --backend cpu";

void check_refused(const Words& command, const std::string& cause) {
    const Outcome outcome = run_isoforge(command);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, mentions(cause));
}

// Whenever a run gets to its end between kills, it is checked and started again.
void check_kills(const std::string& line, int kills, const Words& settings) {
    const std::vector<std::string> expected = hits_of(run_isoforge(words(line)));
    REQUIRE(expected.size() > 100);
    const ScratchDirectory scratch;
    const Words out{"--out", scratch / "run"};
    std::mt19937_64 random(kills);
    while (kills > 0) {
        Process run(program(line + " " + settings[random() % settings.size()]) + out);
        std::this_thread::sleep_for(std::chrono::milliseconds(random() % 2000));
        run.send(SIGKILL);
        const Outcome outcome = run.wait();
        if (outcome.status == -SIGKILL) {
            --kills;
            CHECK_THAT(outcome.err, !mentions("damaged"));
        } else {
            CHECK((hits_of(outcome) == expected));
            std::filesystem::remove_all(scratch / "run");
        }
    }
    CHECK((hits_of(run_isoforge(words(line) + out)) == expected));
}

}  // namespace

TEST_CASE("thirty kills at random moments lose nothing of a search", "[.][kills]") {
    check_kills("search --smooth 19 --bits 353:420 --json --backend cpu", 30,
                {"--threads 1", "--threads 2", "--threads 5", "--method brute"});
}

TEST_CASE("kills at random moments lose nothing of a hunt", "[.][kills]") {
    check_kills(small_hunt + " --seed 2 --count 12000", 10, {"--threads 1", "--threads 3"});
}

TEST_CASE("a search shows its status, keeps others out, and resumes however it was stopped") {
    const ScratchDirectory scratch;
    const std::string directory = scratch / "run";
    const Words out{"--out", directory};
    double share = 0;
    for (const int signal : {SIGKILL, SIGINT, SIGTERM}) {
        Process search(program(long_search + " --method brute --threads 1") + out);
        const json status = await_progress(directory, share);
        CHECK(status["state"] == "running");
        CHECK(status["rate"] > 0);
        CHECK(status["seconds_left"] > 0);
        const Outcome second = run_isoforge(words(long_search) + out);
        CHECK(second.status == 1);
        CHECK_THAT(second.err, mentions("in use"));
        CHECK_THAT(run_isoforge({"moduli", directory}).err, mentions("so far"));

        search.send(signal);
        const Outcome outcome = search.wait();
        CHECK(outcome.status == (signal == SIGKILL ? -signal : 128 + signal));
        const json stopped = status_of(directory);
        CHECK(stopped["state"] == "stopped");
        share = stopped["share_done"];
        if (signal == SIGKILL) continue;
        CHECK(summary_of(outcome)["complete"] == false);
        CHECK(std::abs(summary_of(outcome)["share_done"].get<double>() / share - 1) < 0.05);
    }
    check_refused({"merge", directory}, "is unfinished");
    CHECK(summary_of(run_isoforge({"merge", "--partial", "--json", directory}))["complete"] == false);

    const Outcome timed = run_isoforge(words(long_search + " --method brute --seconds 0.05") + out);
    CHECK(timed.status == 0);
    CHECK(summary_of(timed)["complete"] == false);

    REQUIRE(long_search_hits().size() > 20);
    for (const char* const threads : {"3", "1"}) {
        const Outcome outcome = run_isoforge(words(long_search) + out + Words{"--threads", threads});
        CHECK_THAT(outcome.err, mentions("Resuming at"));
        CHECK(hits_of(outcome) == long_search_hits());
        CHECK(summary_of(outcome)["complete"] == true);
    }
    CHECK(status_of(directory)["state"] == "complete");
    CHECK(status_of(directory)["hits"] == long_search_hits().size());
}

TEST_CASE("a hunt resumes from its own seed, and goes on to a larger count") {
    const ScratchDirectory scratch;
    const Words out{"--out", scratch / "run"};
    const Outcome first = run_isoforge(words(small_hunt + " --count 40") + out);
    const std::string seed = summary_of(first)["seed"].dump();
    CAPTURE(seed);
    CHECK(hits_of(run_isoforge({"merge", "--json", out[1]})) == hits_of(first));
    const Outcome second = run_isoforge(words(small_hunt + " --count 400 --threads 3") + out);
    CHECK(hits_of(second) == hits_of(run_isoforge(words(small_hunt + " --count 400 --seed " + seed))));
    CHECK(status_of(out[1])["hits"] == 400);
    check_refused(words(small_hunt + " --seed " + seed + "+1") + out, "from seed " + seed + ", not");

    const Words other{"--out", scratch / "other"};
    hits_of(run_isoforge(words(small_hunt + " --count 7") + other));
    CHECK(hits_of(run_isoforge({"merge", "--json", out[1], other[1]})).size() == 407);
    check_refused({"merge", out[1], out[1]}, "overlap");
}

TEST_CASE("merged shards are the whole search, and merge names what is wrong") {
    const ScratchDirectory scratch;
    const auto shard = [&](const std::string& which, const std::string& line = small_search) {
        const std::string directory =
            scratch / (which.substr(0, 1) + "-of-" + which.substr(2) + (line == small_search ? "" : "x"));
        CHECK(summary_of(run_isoforge(words(line) +
                                      Words{"--shard", which, "--out", directory}))["complete"] == true);
        return directory;
    };
    const Words parts{shard("3/4"), shard("1/4"), shard("4/4"), shard("2/4")};
    const Outcome whole = run_isoforge(words(small_search));
    const Outcome merged = run_isoforge(words("merge --json") + parts);
    CHECK((hits_of(merged) == hits_of(whole)));
    CHECK(summary_of(merged)["candidates"] == summary_of(whole)["candidates"]);
    CHECK(summary_of(merged)["complete"] == true);
    const auto best = [](const std::string& input, const Words& file = {}) {
        return output_of(program("moduli --top 3 --aligned") + file, input);
    };
    CHECK(best(run_isoforge(words("merge --csv") + parts).out) == best(whole.out));
    CHECK(best("", {parts[0]}) == best(run_isoforge({"merge", "--partial", "--json", parts[0]}).out));

    check_refused({"merge", parts[1], parts[2]}, "shards 2 to 3 of 4 are missing");
    check_refused({"merge", parts[0], parts[1], parts[3]}, "shard 4/4 is missing");
    check_refused(Words{"merge", parts[3]} + parts, "overlap: both hold shard 2/4");
    check_refused(Words{"merge", shard("1/2")} + parts, "different counts overlap");
    check_refused(Words{"merge", shard("1/4", "search --smooth 7 --bits 1:99 --json")} + parts,
                  "of one space");
    check_refused({"merge", scratch / "absent"}, "holds no run");
    for (const char* const which : {"0/4", "5/4"}) check_refused({"search", "--shard", which}, "from 1 to 4");
    for (const char* const which : {"3", "3/", "/4"})
        check_refused({"search", "--shard", which}, "write I/N");
}

TEST_CASE("a directory's name stays text in CSV") {
    const ScratchDirectory scratch;
    const std::string table =
        output_of({"sh", "-c",
                   R"(cd "$1" && "$0" search --smooth 5 --bits 1:9 --out =a,b >&2 && "$0" status --csv =a,b)",
                   program_path("isoforge"), scratch / ""});
    CHECK_THAT(table, mentions("\n\"'=a,b\",complete,"));
}

TEST_CASE("a start that asks for fewer hits takes none from a hunt") {
    const ScratchDirectory scratch;
    const Words hunt = words(small_hunt + " --seed 1") + Words{"--out", scratch / "run"};
    const std::vector<std::string> all = hits_of(run_isoforge(hunt + words("--count 200")));
    CHECK(hits_of(run_isoforge(hunt)) == std::vector(all.begin(), all.begin() + 10));
    CHECK(hits_of(run_isoforge({"merge", "--json", scratch / "run"})) == all);
    CHECK(status_of(scratch / "run")["hits"] == 200);
    CHECK(status_of(scratch / "run")["state"] == "complete");

    // Nor does it complete one.
    CHECK(summary_of(run_isoforge(hunt + words("--count 10^9 --seconds 0.05")))["complete"] == false);
    hits_of(run_isoforge(hunt));
    CHECK(status_of(scratch / "run")["state"] == "stopped");
}

TEST_CASE("a hunt for long primes keeps them, and counts their round, before it is over") {
    const ScratchDirectory scratch;
    const std::string hunt =
        "hunt --smooth 127 --bits 1010:1022 --two-power 1024 --seed 1 --json --backend cpu";
    const Words out{"--out", scratch / "run"};
    const Outcome first = run_isoforge(words(hunt + " --count 1 --threads 1") + out);
    CHECK(summary_of(first)["tries"] > 0);
    CHECK(hits_of(run_isoforge({"merge", "--json", scratch / "run"})) == hits_of(first));
    CHECK(hits_of(run_isoforge(words(hunt + " --count 2 --threads 1") + out)) ==
          hits_of(run_isoforge(words(hunt + " --count 2 --threads 2"))));
}

// Each of these would go on for hours if a part of it did not look at the clock.
TEST_CASE("the time limit holds at the largest sizes, also for the ranking") {
    const std::string line = GENERATE(as<std::string>{}, "hunt --smooth 1626 --bits 4000:4096 --word 8",
                                      "hunt --smooth 1626 --bits 4000:4096 --word 8 --two-power 12288",
                                      "search --smooth 1626 --bits 4000:4096 --word 8");
    const Outcome outcome = run_isoforge(words(line + " --seconds 0.3 --threads 1 --backend cpu"));
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, mentions("time ran out") || mentions("Stopped with"));
}

TEST_CASE("a partial list says so in every form") {
    const ScratchDirectory scratch;
    const std::string run = scratch / "my run;x";
    const Outcome timed =
        run_isoforge(words("search --smooth 53 --bits 353:479 --word 16 --backend cpu --csv") +
                     Words{"--seconds", "0.05", "--threads", "1", "--out", run});
    CHECK_THAT(timed.err, mentions("merge --partial '" + run + "'`"));
    CHECK(run_isoforge({"merge", "--partial", "--csv", run}).out == timed.out);
    const std::vector<std::string> rows = lines_of(timed.out);
    CHECK(rows.at(0) == "m,factors,bits,zero_words,word,complete");
    CHECK(std::all_of(rows.begin() + 1, rows.end(),
                      [](const auto& row) { return row.ends_with(",16,false"); }));
    CHECK_THAT(run_isoforge({"moduli", "--top", "1", run}).err, mentions("partial"));
}

TEST_CASE("status shows the runs that it can read, whatever their names") {
    const ScratchDirectory scratch;
    const std::string odd = scratch / "caf\xe9";
    hits_of(run_isoforge(words("search --smooth 5 --bits 1:9 --json") + Words{"--out", odd}));
    std::filesystem::create_directories(scratch / "unreadable/run.sqlite");
    const Outcome outcome = run_isoforge({"status", "--json", scratch / "unreadable", odd});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, mentions("unreadable"));
    CHECK(summary_of(outcome)["state"] == "complete");

    const std::string table = output_of({"sh", "-c", R"(cd "$1" && mv "$2" "$3" && "$0" status --csv "$3")",
                                         program_path("isoforge"), scratch / "", odd, "\t=1"});
    CHECK_THAT(table, mentions("\n'\t=1,complete,"));
}
