#include <csignal>

#include "tests/finder/campaign/runs.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge::test;
using nlohmann::json;

namespace {

// One rank for each command. They talk through shared memory, and the launcher through loopback.
Words mpirun(const std::vector<Words>& ranks) {
    Words command =
        words("env ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0") + Words{ISOFORGE_MPIEXEC} +
        words(
            "--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "
            "--mca btl_vader_single_copy_mechanism none --mca oob_tcp_if_include lo "
            "--mca plm isolated");
    for (const Words& rank : ranks)
        command = command + words(&rank == ranks.data() ? "-np 1" : ": -np 1") + rank;
    return command;
}

Outcome run_ranks(const std::vector<Words>& ranks) { return Process(mpirun(ranks)).wait(); }

// Writes down its process id first.
Words traced(const Words& command, const std::string& file) {
    return Words{"sh", "-c", R"(echo $$ >"$0" && exec "$@")", file} + command;
}

}  // namespace

TEST_CASE("an MPI run that loses a rank resumes with other ranks, or without MPI") {
    const ScratchDirectory scratch;
    const Words out{"--out", scratch / "run"};
    const Words slow = program(long_search + " --method brute --threads 1") + out;
    double share = 0;
    for (const int signal : {SIGKILL, SIGTERM}) {
        std::vector<Words> ranks{slow, traced(slow, scratch / "id")};
        if (signal == SIGKILL) ranks.push_back(slow);
        Process job(mpirun(ranks));
        await_progress(out[1], share);
        kill(std::stoi(read_file(scratch / "id")), signal);
        CHECK(job.wait().status == 128 + signal);
        const json status = status_of(out[1]);
        CHECK(status["state"] == "stopped");
        share = status["share_done"];
    }
    std::filesystem::copy(out[1], scratch / "copy");
    CHECK(hits_of(run_isoforge(words(long_search) + Words{"--out", scratch / "copy"})) == long_search_hits());

    // The slow rank cannot finish before the fast one asks.
    const Outcome outcome = run_ranks({slow, program(long_search + " --threads 1") + out});
    CHECK(hits_of(outcome) == long_search_hits());
    CHECK(summary_of(outcome)["ranks"][1]["pieces"] > 0);
}

TEST_CASE("a hunt under MPI prints what it prints alone, from rank 0's seed") {
    const std::string line =
        "hunt --smooth 127 --bits 370:384 --word 8 --zero-words 5 --count 600 --json --backend cpu";
    const Outcome outcome = run_ranks({program(line), program(line)});
    CHECK(summary_of(outcome)["ranks"].size() == 2);
    CHECK(hits_of(outcome) ==
          hits_of(run_isoforge(words(line + " --seed " + summary_of(outcome)["seed"].dump()))));
}

TEST_CASE("a refusal on any rank ends the job, with its cause") {
    const Outcome mixed = run_ranks({program(long_search), program(long_search + " --word 16")});
    CHECK(mixed.status == 1);
    CHECK_THAT(mixed.err, mentions("rank 1 failed") && mentions("give every rank the same"));

    const Words into_file = program(long_search + " --out /dev/null");
    const Outcome refused = run_ranks({into_file, into_file});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, mentions("is a file"));
}

TEST_CASE("a CUDA rank and a CPU rank search together", "[.][gpu]") {
    const ScratchDirectory scratch;
    const std::string line = "search --smooth 11 --bits 353:380 --word 16 --json";
    // With one GPU, the second rank is left the CPU.
    const Words rank = words("env CUDA_VISIBLE_DEVICES=0") + program(line + " --method brute --threads 1") +
                       Words{"--out", scratch / "run"};
    const Outcome outcome = run_ranks({rank, rank});
    CHECK((hits_of(outcome) == hits_of(run_isoforge(words(line + " --backend cpu")))));
    const json ranks = summary_of(outcome)["ranks"];
    CHECK_THAT(ranks[0]["backend"].get<std::string>(), !mentions("CPU"));
    CHECK_THAT(ranks[1]["backend"].get<std::string>(), mentions("CPU"));
    CHECK(ranks[0]["pieces"] > 0);
}

TEST_CASE("ranks keep off each other's GPUs, which are in exclusive mode", "[.][gpu]") {
    const ScratchDirectory locks;
    const Words rank = words("env CUDASIM_DEVICES=2 CUDASIM_EXCLUSIVE=" + (locks / "").string()) +
                       program("search --smooth 7 --bits 200:260 --word 16 --backend cuda --json");
    const Outcome outcome = run_ranks({rank, rank});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, !mentions("cannot be used"));
}

TEST_CASE("ranks find the cheapest primes that one process does") {
    const std::string size = "cheapest --bits 374:382 --two-power 384 --word 16 --top 20 --threads 1 --json";
    const Outcome outcome = run_ranks({program(size), program(size)});
    CHECK(hits_of(outcome) == hits_of(run_isoforge(words(size))));
    CHECK(summary_of(outcome)["complete"] == true);
    CHECK(summary_of(outcome)["ranks"].size() == 2);
}
