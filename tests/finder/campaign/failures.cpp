// What the system does to a command: streams that fail, limits, signals, and cores that OpenMP has bound.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "host/finder/driver/cores.hpp"
#include "tests/finder/campaign/runs.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

const std::string quick_search = "search --smooth 11 --bits 353:380 --word 16 --json --backend cpu";
const std::string endless_hunt =
    "hunt --smooth 127 --bits 370:384 --word 8 --zero-words 5 --count 10^9 --json --backend cpu";
const std::string endless_search = "search --smooth 97 --bits 353:479 --json --backend cpu";

// The script has the command in "$@".
Words in_shell(const std::string& script, const Words& command) {
    return Words{"sh", "-c", script, "sh"} + command;
}

}  // namespace

TEST_CASE("results that cannot be written never pass for success") {
    const std::string line = GENERATE(as<std::string>{}, quick_search, endless_hunt);
    const std::string script =
        GENERATE(R"("$@" >/dev/full; echo "status $?" >&2)", R"("$@" >&-; echo "status $?" >&2)",
                 R"(trap '' PIPE; ("$@"; echo "status $?" >&2) | true)");
    const ScratchDirectory scratch;
    const Outcome outcome = Process(in_shell(script, program(line) + Words{"--out", scratch / "run"})).wait();
    CHECK_THAT(outcome.err, mentions("cannot write") && mentions("status 1"));
    CHECK(read_file(scratch / "run/lock").empty());
}

TEST_CASE("messages that cannot be written cost no result") {
    const std::vector<std::string> expected = hits_of(run_isoforge(words(quick_search)));
    for (const char* const script :
         {R"("$@" 2>/dev/full)", R"("$@" 2>&-)", R"(exec 3>&1; "$@" 2>&1 >&3 | true)"}) {
        CAPTURE(script);
        const ScratchDirectory scratch;
        const Words command = program(quick_search) + Words{"--out", scratch / "run"};
        CHECK((hits_of(Process(in_shell(script, command)).wait()) == expected));
        CHECK(read_file(scratch / "run/lock").empty());
    }
    CHECK(Process(in_shell(R"("$@" 2>/dev/full)", program("inspect 2^"))).wait().status == 2);
}

#ifndef __SANITIZE_ADDRESS__  // which cannot start under such a limit
TEST_CASE("too little memory gives a message and status 1") {
    const auto limited = [](const std::string& limits, const std::string& line) {
        return Process(in_shell(limits + R"( && exec "$@")", program(line))).wait();
    };
    const Outcome threads = limited("ulimit -s 8192 && ulimit -v 400000", endless_search + " --threads 100");
    CHECK(threads.status == 1);
    CHECK_THAT(threads.err, mentions("cannot start 100 threads"));

    // A hunt remembers its hits in 32 MB.
    const Outcome memory = limited("ulimit -s 1024 && ulimit -d 24000", endless_hunt + " --threads 1");
    CHECK(memory.status == 1);
    CHECK_THAT(memory.err, mentions("out of memory"));
}

TEST_CASE("threads do not use up a limit on addresses") {
    const std::string kibibytes = GENERATE("80000", "200000");
    const Outcome outcome =
        Process(in_shell("ulimit -s 2048 && ulimit -v " + kibibytes + R"( && exec "$@")",
                         program("search --smooth 13 --bits 353:479 --backend cpu --threads 2")))
            .wait();
    CAPTURE(kibibytes, outcome.err);
    CHECK(outcome.status == 0);
}
#endif

TEST_CASE("a signal that comes twice at once, as from timeout, stops a search in good order") {
    Process search(program(endless_search + " --threads 1"));
    search.await_message("Searching");
    for (const int signal : {SIGINT, SIGTERM}) search.send(signal);  // two alike could arrive as one
    const Outcome outcome = search.wait();
    CHECK((outcome.status == 130 || outcome.status == 143));
    CHECK(summary_of(outcome)["complete"] == false);
}

TEST_CASE("a later signal ends a program that the first could not stop") {
    // It cannot get rid of its hits, since nothing reads the pipe.
    const ScratchDirectory scratch;
    const Words command =
        program("hunt --smooth 61 --bits 250:256 --word 8 --count 10^9 --json --backend cpu");
    Process hunt(in_shell("mkfifo '" + (scratch / "pipe").string() + "' && exec \"$@\" 1<>'" +
                              (scratch / "pipe").string() + "'",
                          command));
    hunt.await_message("Hunting");
    const int pipe = open((scratch / "pipe").c_str(), O_WRONLY | O_NONBLOCK);
    while (write(pipe, "x", 1) == 1) {
    }
    close(pipe);
    const auto is_alive = [&] { return close(open((scratch / "pipe").c_str(), O_WRONLY | O_NONBLOCK)) == 0; };
    for (int tries = 0; tries < 600 && is_alive(); ++tries) {
        hunt.send(SIGINT);
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    REQUIRE_FALSE(is_alive());
    CHECK(hunt.wait().status == -SIGINT);
}

TEST_CASE("workers keep all the cores when OpenMP binds the first thread") {
    const std::string setting = GENERATE("OMP_PLACES=threads", "OMP_PROC_BIND=true");
    const ScratchDirectory scratch;
    Process search(Words{"env", "-u", "OMP_NUM_THREADS", setting} +
                   in_shell("echo $$ >'" + (scratch / "id").string() + "' && exec \"$@\"",
                            program(endless_search + " --seconds 600") + Words{"--out", scratch / "run"}));
    search.await_message(" on " + std::to_string(driver::usable_cores()) + " CPU thread");
    await_progress(scratch / "run");

    const auto cores_of = [](const std::filesystem::path& thread) {
        const std::string status = read_file(thread / "status");
        const std::size_t line = status.find("Cpus_allowed_list");
        return status.substr(line, status.find('\n', line) - line);
    };
    std::size_t unbound = 0;
    for (const auto& thread :
         std::filesystem::directory_iterator("/proc/" + lines_of(read_file(scratch / "id"))[0] + "/task"))
        unbound += cores_of(thread) == cores_of("/proc/self") ? 1 : 0;
    CHECK(unbound >= driver::usable_cores() + 1);  // and the recorder
}
