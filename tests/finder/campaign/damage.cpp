#include <algorithm>
#include <random>

#include "host/finder/campaign/summary.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "tests/finder/campaign/runs.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

constexpr std::size_t page = 4096;

// A finished run of several pages, whose file the tests replace.
struct Victim {
    explicit Victim(const std::string& line) : command(words(line) + Words{"--out", directory}) {}

    void check_resumes(const std::string& bytes) const {
        write_file(file, bytes);
        CHECK((hits_of(run_isoforge(command)) == hits));
        CHECK(status_of(directory)["state"] == "complete");
    }

    ScratchDirectory scratch;
    std::string directory = scratch / "run";
    std::string file = directory + "/run.sqlite";
    Words command;
    std::vector<std::string> hits = hits_of(run_isoforge(command));
    std::string sound = read_file(file);
};

const std::string search_line = "search --smooth 11 --bits 353:380 --word 16 --json --backend cpu";

std::string with_changed_byte(std::string bytes, std::size_t place, unsigned change) {
    bytes[place] = static_cast<char>(bytes[place] ^ change);
    return bytes;
}

std::vector<search::Exponents> sorted_hits(const std::filesystem::path& directory) {
    search::HitSpool spool = campaign::read_hits({&directory, 1});
    spool.put_in_order();
    return spool.first(spool.size());
}

}  // namespace

TEST_CASE("a changed byte costs at most one record, and never passes unseen") {
    const Victim victim(search_line);
    const campaign::RunSpec spec = campaign::required_spec(victim.directory);
    const std::vector<search::Exponents> all = sorted_hits(victim.directory);
    REQUIRE(victim.sound.size() > 6 * page);

    // SQLite's own header, the start and the end of each page, and then anywhere.
    std::mt19937_64 random(11);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < victim.sound.size(); ++place) {
        if (place < 112 || place % page < 12 || place % page == page - 40 || random() % 400 == 0)
            places.push_back(place);
    }
    for (const std::size_t place : places) {
        CAPTURE(place);
        write_file(victim.file, with_changed_byte(victim.sound, place, 1 + random() % 255));
        try {
            const campaign::RunSummary found = campaign::summarize(victim.directory);
            const std::vector<search::Exponents> hits = sorted_hits(victim.directory);
            CHECK(found.hits == hits.size());
            CHECK(std::ranges::includes(all, hits));
            CHECK(hits.size() + (found.complete ? 0 : page / 9) >= all.size());
            CHECK((found.complete || found.damaged));
            if (place >= 112) continue;
            campaign::RunWriter writer(victim.directory, spec);
            writer.resume([](const driver::SpanHits&) {});
            std::vector<driver::SpanHits> nothing;
            writer.commit(nothing, {});
            CHECK(campaign::summarize(victim.directory).complete);
        } catch (const InputError& error) {
            CHECK(place / 4 == 15);  // the number of the format
            CHECK_THAT(error.what(), mentions("newer"));
        }
    }
}

TEST_CASE("a damaged run keeps what is sound, and searches the rest again") {
    const Victim victim(
        GENERATE(as<std::string>{}, search_line,
                 "hunt --smooth 53 --bits 374:382 --count 500 --seed 4 --json --backend cpu"));
    const std::size_t size = victim.sound.size();
    for (const std::size_t place : {std::size_t{3}, 2 * page - 20, 5 * page - 1000})
        victim.check_resumes(with_changed_byte(victim.sound, place, 0x40));
    for (const std::size_t kept : {std::size_t{0}, page + 100, 6 * page, size - 1})
        victim.check_resumes(victim.sound.substr(0, kept));

    write_file(victim.file, victim.sound.substr(0, 6 * page));
    const nlohmann::json status = status_of(victim.directory);
    CHECK(status["state"] == "damaged");
    CHECK(status["hits"] > 50);
    const Outcome merged = run_isoforge({"merge", victim.directory});
    CHECK(merged.status == 2);
    CHECK_THAT(merged.err, mentions("damaged"));
    CHECK_THAT(run_isoforge(victim.command).err, mentions("was damaged"));
}

TEST_CASE("a run that has lost the page of its job is recognised by its records") {
    const Victim victim(search_line);
    write_file(victim.file, std::string(victim.sound).replace(page, page, page, 0));
    CHECK_THAT(run_isoforge({"status", victim.directory}).err, mentions("too damaged"));
    const Outcome outcome = run_isoforge(victim.command);
    CHECK_THAT(outcome.err, mentions("Resuming at 100%"));
    CHECK((hits_of(outcome) == victim.hits));
}

TEST_CASE("another job's directory, or a newer one, is refused and left untouched") {
    const Victim victim(search_line);
    std::filesystem::remove(victim.directory + "/lock");
    const auto check_refused = [&](const Words& command, const std::string& cause) {
        const std::string before = read_file(victim.file);
        const Outcome outcome = run_isoforge(command);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, mentions(cause));
        CHECK((read_file(victim.file) == before));
        CHECK(std::distance(std::filesystem::directory_iterator(victim.directory), {}) == 1);
    };
    const Words out{"--out", victim.directory};
    check_refused(words("search --smooth 11 --bits 353:381 --word 16") + out, "holds a search of 11-smooth");
    check_refused(words("search --smooth 11 --bits 353:380") + out, "zero 16-bit word, not");
    check_refused(words("hunt --smooth 11 --bits 353:380 --word 16") + out, "not a hunt");
    check_refused(victim.command + words("--shard 1/2"), "not shard 1/2");
    check_refused(words(search_line) + Words{"--out", victim.file}, "is a file");

    campaign::Database(victim.file, campaign::Database::existing).run("PRAGMA user_version = 3");
    check_refused(victim.command, "format 3 of a run; it needs a newer isoforge");
    for (const char* const reader : {"status", "merge", "moduli"})
        check_refused({reader, victim.directory}, "newer");
}

TEST_CASE("a full disk stops the run, which resumes once there is room") {
    const ScratchDirectory scratch;
    const std::string line = "search --smooth 11 --bits 353:400 --word 16 --json --backend cpu";
    const Words out{"--out", scratch / "run"};
    // A limit on the size of files, in blocks of 512 bytes, fails a write just as a full disk does.
    for (const std::string blocks : {"4", "40"}) {
        const Outcome outcome = Process(Words{"sh", "-c", "ulimit -f " + blocks + " && exec \"$@\"", "sh"} +
                                        program(line + " --method brute") + out)
                                    .wait();
        CHECK(outcome.status == 1);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, mentions("run.sqlite") && mentions("File too large"));
    }
    CHECK((hits_of(run_isoforge(words(line) + out)) == hits_of(run_isoforge(words(line)))));
}

TEST_CASE("directories of format 1 still open") {
    const ScratchDirectory scratch;
    std::filesystem::copy(source_path("tests/finder/campaign/format-1"), scratch / "",
                          std::filesystem::copy_options::recursive);
    const std::string line = "search --smooth 13 --bits 353:479 --json";
    REQUIRE(status_of(scratch / "shard-1")["state"] == "complete");
    for (const std::string index : {"2", "3"})
        hits_of(run_isoforge(words(line) + Words{"--shard", index + "/3", "--out", scratch / index}));
    CHECK(hits_of(run_isoforge({"merge", "--json", scratch / "2", scratch / "shard-1", scratch / "3"})) ==
          hits_of(run_isoforge(words(line))));

    CHECK(status_of(scratch / "hunt")["job"] ==
          "a hunt of 127-smooth odd numbers, of 370 to 384 bits, for 3 zero 16-bit words in a row, from seed "
          "7");
    CHECK(hits_of(run_isoforge({"merge", "--json", scratch / "hunt"})).size() == 3);

    // It goes on from where the release left it, with the hits that a fresh hunt gives.
    const std::string hunt =
        "hunt --smooth 127 --bits 370:384 --word 16 --zero-words 3 --count 12 --json --backend cpu";
    CHECK(hits_of(run_isoforge(words(hunt) + Words{"--out", scratch / "hunt"})) ==
          hits_of(run_isoforge(words(hunt + " --seed 7 --method divisors"))));
    CHECK_THAT(run_isoforge(words(hunt + " --method fractions") + Words{"--out", scratch / "hunt"}).err,
               mentions("the other method"));
}

TEST_CASE("a hunt by continued fractions of format 2 still opens, and goes on as it began") {
    const ScratchDirectory scratch;
    std::filesystem::copy(source_path("tests/finder/campaign/format-2"), scratch / "",
                          std::filesystem::copy_options::recursive);
    CHECK(hits_of(run_isoforge({"merge", "--json", scratch / "hunt"})).size() == 3);
    const std::string hunt =
        "hunt --smooth 61 --bits 370:384 --word 16 --zero-words 3 --count 100 --json --backend cpu";
    CHECK(hits_of(run_isoforge(words(hunt) + Words{"--out", scratch / "hunt"})) ==
          hits_of(run_isoforge(words(hunt + " --seed 7 --method fractions"))));
}
